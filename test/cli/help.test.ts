import { expect, test } from "vitest";
import { GROUPS, JOBS } from "../../src/cli/outline.ts";
import { Scratch } from "../support/cli.ts";
import { examplesOf, program, treeOf, wordsOf } from "../support/commands.ts";
import { commandsIn, misuseOf } from "../support/usage.ts";

const COMMANDS = treeOf(program);

test("every help page has a description, and an example of its own command", () => {
  const lacking = COMMANDS.filter(
    (command) => !command.description() || !examplesOf(command).some((line) => line.startsWith(wordsOf(command))),
  );
  expect(lacking.map(wordsOf)).toEqual([]);
});

test("examples use commands and options that exist", () => {
  const examples = COMMANDS.flatMap(examplesOf).flatMap(commandsIn);
  expect(examples.length).toBeGreaterThan(COMMANDS.length);
  expect(examples.flatMap((words) => misuseOf(words) ?? [])).toEqual([]);
});

test("every option has a description", () => {
  const bare = COMMANDS.flatMap((command) =>
    command.options
      .filter(({ description }) => /^(Turn off: )?(\(|$)/.test(description))
      .map(({ long }) => `${wordsOf(command)} ${long}`),
  );
  expect(bare).toEqual([]);
});

test("the first help page lists each command on one line under its job, without git's plumbing", () => {
  const { code, stdout } = new Scratch().run(["--help"]);
  const listed = stdout.slice(stdout.indexOf(JOBS[0].title), stdout.indexOf("Examples:"));
  expect([
    code,
    listed
      .split("\n")
      .filter(Boolean)
      .map((line) => line.trim().split("  ")[0]),
  ]).toEqual([0, JOBS.flatMap(({ title, commands }) => [`${title}:`, ...Object.keys(commands)])]);
  expect(stdout).not.toMatch(/Commands:|^ +(git-driver|hook) /m);
});

test("the outline names no command that is gone", () => {
  expect(COMMANDS.map(wordsOf)).toEqual(expect.arrayContaining(Object.keys(GROUPS).map((words) => `soarctl ${words}`)));
});
