import type { Command } from "commander";
import type * as z from "zod";
import { changesOutside, isLocal, type Operation, summaryOf } from "../gate/operation.ts";
import { onlyReads } from "../gate/operation-info.ts";
import { printable } from "../platform/terminal.ts";
import { IS_WINDOWS } from "../platform/windows.ts";
import { argumentFor, flagOf, optionFor } from "./fields.ts";
import { GROUPS } from "./outline.ts";
import { print, stdoutStyle } from "./output.ts";
import { quotesChanges, staysOnScreen } from "./secrets.ts";
import { addConnectionOptions, shellOf } from "./shell.ts";

export function examplesHelp(lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  soarctl ${line}`.trimEnd()).join("\n")}`;
}

export function addOperation(program: Command, operation: Operation): void {
  if (!operation.command) return;
  const { words, positionals = [], examples } = operation.command;
  const exampleLines = examples.map((example) => `${words} ${example}`);
  const command = commandAt(program, words.split(" "), exampleLines)
    .summary(summaryOf(operation))
    .description(operation.description);
  const shape = operation.input.shape as Record<string, z.ZodType>;

  for (const name of positionals) command.addArgument(argumentFor(name, shape[name] as z.ZodType));
  const options = Object.entries(shape)
    .filter(([name]) => !positionals.includes(name))
    .map(([name, schema]) => ({ name, option: optionFor(name, schema) }));
  for (const { option } of options) command.addOption(option);
  addConnectionOptions(command, isLocal(operation));
  if (changesOutside(operation)) command.option("-y, --yes", "Go ahead without asking.");
  if (quotesChanges(operation) && !operation.shellOnly)
    command.option("--show-secrets", "Show the secrets of local files even where the output is not a terminal.");

  command.option("--json", "Print the result as JSON.").action(async () => {
    const given = [
      ...positionals.map((name, at) => [name, command.args.length > at ? command.processedArgs[at] : undefined]),
      ...options.map(({ name, option }) => [name, command.getOptionValue(option.attributeName())]),
    ];
    const input = Object.fromEntries(given.filter(([, value]) => value !== undefined));
    if (IS_WINDOWS && Array.isArray(input.paths))
      input.paths = input.paths.flatMap((await import("./wildcards.ts")).expandWildcards);
    const nameField = (field: string) => (positionals.includes(field) ? flagOf(field) : `--${flagOf(field)}`);
    const call = async () => {
      const options = { showSecrets: staysOnScreen(input), ...command.opts() };
      const { gate, frontend, isRepeatable } = shellOf(options);
      const share = async <Result>(names: string[]) => {
        if (!onlyReads(operation, input) || !isRepeatable()) return undefined;
        const again = { word: words.split(" ")[0] as string, name: operation.name, input, options };
        return (await import("./second-thread.ts")).startSecondThread<Result>(again, names);
      };
      const outcome = await gate.call(operation, input, { ...frontend, nameField, share });
      process.exitCode = outcome.exitCode;
      print(
        command.getOptionValue("json")
          ? printable(JSON.stringify(outcome.result, null, 2))
          : outcome.text(await stdoutStyle()),
      );
    };
    await (input.watch ? (await import("./watch.ts")).repeatOnChange(input.paths ?? [], call) : call());
  });
}

/** Finds or makes the command at some words. A new group borrows its first member's examples. */
function commandAt(program: Command, words: string[], examples: string[]): Command {
  return words.reduce((parent, word, at) => {
    const existing = parent.commands.find((command) => command.name() === word);
    if (existing) return existing;
    const path = words.slice(0, at + 1).join(" ");
    return parent
      .command(word)
      .description(GROUPS[path] ?? "")
      .addHelpText("after", examplesHelp(examples));
  }, program);
}
