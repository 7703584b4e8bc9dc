import { program } from "./commands.ts";

const PLACEHOLDER = /^([A-Z_]+|<.*>|\[.*\]|\.\.\.|…|.*\|.*)$/;

/** The words after each `soarctl` that starts a command. */
export function commandsIn(line: string): string[][] {
  const words = line.match(/(?:'[^']*'|"[^"]*"|[^\s'"])+/g) ?? [];
  const commands: string[][] = [[]];
  for (const word of words) {
    if (word.startsWith("#")) break;
    if (/^(\\?\||&&?|\|\||;|\d?>>?|<)$/.test(word)) commands.push([]);
    else commands.at(-1)?.push(word);
  }
  return commands
    .map((command) => command.slice(command.findIndex((word) => !/^(\w+=.*|node|npx)$/.test(word))))
    .filter(([program]) => program === "soarctl" || program === "bin/soarctl.js")
    .map((command) => command.slice(1));
}

/** Says what a command line names that the program does not have. */
export function misuseOf(words: string[]): string | undefined {
  let command = program;
  let at = 0;
  for (; command.commands.length > 0 && /^[^-]/.test(words[at] ?? ""); at++) {
    if (PLACEHOLDER.test(words[at]) || words[at] === "help") return;
    const next = command.commands.find((child) => child.name() === words[at]);
    if (!next && command.registeredArguments.length > 0) break;
    if (!next) return `soarctl ${words.join(" ")}: there is no command ${words[at]}`;
    command = next;
  }
  const flags = ["--help", "-h", ...command.options.flatMap(({ short, long }) => [short, long])];
  const given = words.slice(at, words.includes("--") ? words.indexOf("--") : undefined);
  const unknown = given.find((word) => /^--?[a-z]/.test(word) && !flags.includes(word.split("=")[0]));
  return unknown && `soarctl ${words.join(" ")}: there is no option ${unknown}`;
}
