import type { Command } from "commander";
import { programFor } from "../../src/cli/program.ts";

export const program = await programFor();

export const wordsOf = (command: Command): string =>
  command.parent ? `${wordsOf(command.parent)} ${command.name()}` : command.name();

/** A command and all that lie under it. */
export const treeOf = (command: Command): Command[] => [command, ...command.commands.flatMap(treeOf)];

export function examplesOf(command: Command): string[] {
  let page = "";
  command.configureOutput({ writeOut: (text) => (page += text) }).outputHelp();
  return (page.split("\nExamples:\n")[1] ?? "")
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}
