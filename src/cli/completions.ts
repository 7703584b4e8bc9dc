// What can come next on a command line.
import type { Command, Option } from "commander";

export interface Completion {
  word: string;
  help?: string;
}

/** The last word is the one being typed, and may be empty. With no completions, the shell offers file names. */
export function completionsOf(program: Command, words: string[]): Completion[] {
  let command = program;
  let awaiting: Option | undefined;
  let argumentCount = 0;
  for (const word of words.slice(0, -1)) {
    const child = argumentCount === 0 && command.commands.find((candidate) => candidate.name() === word);
    if (word === "--") return [];
    if (awaiting) awaiting = undefined;
    else if (word.startsWith("-")) awaiting = command.options.find(({ long, required }) => required && long === word);
    else if (child) command = child;
    else argumentCount++;
  }
  const typed = words.at(-1) ?? "";
  return candidates().filter(({ word }) => word.startsWith(typed));

  function candidates(): Completion[] {
    const help = command.createHelp();
    if (!awaiting && typed.startsWith("-"))
      return help.visibleOptions(command).map(({ long, description }) => ({ word: `${long}`, help: description }));
    // Offering `test record` would keep the shell from offering the paths that `test` takes.
    if (!awaiting && argumentCount === 0 && command.commands.length > 0 && command.registeredArguments.length === 0)
      return help
        .visibleCommands(command)
        .map((child) => ({ word: child.name(), help: help.subcommandDescription(child) }));
    return ((awaiting ?? command.registeredArguments[argumentCount])?.argChoices ?? []).map((word) => ({ word }));
  }
}
