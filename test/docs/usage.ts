import type { Command } from "commander";

const PLACEHOLDER = /^([A-Z_]+|<.*>|\.\.\.|…|.*\|.*)$/;

/** Says what a command line names that the program does not have. */
export function misuseOf(program: Command, words: string[]): string | undefined {
  let command = program;
  let at = 0;
  for (; command.commands.length > 0 && /^[^-]/.test(words[at] ?? ""); at++) {
    if (PLACEHOLDER.test(words[at]) || words[at] === "help") return;
    const next = command.commands.find((child) => child.name() === words[at]);
    if (!next) return `soarctl ${words.join(" ")}: there is no command ${words[at]}`;
    command = next;
  }
  const flags = ["--help", "-h", ...command.options.flatMap(({ short, long }) => [short, long])];
  const given = words.slice(at, words.includes("--") ? words.indexOf("--") : undefined);
  const unknown = given.find((word) => /^--?[a-z]/.test(word) && !flags.includes(word.split("=")[0]));
  return unknown && `soarctl ${words.join(" ")}: there is no option ${unknown}`;
}
