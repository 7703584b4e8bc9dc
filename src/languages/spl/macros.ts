import { parseSpl, type Search } from "./parse.ts";
import { allStages, tokensOfKind } from "./tokens.ts";

export interface Macro {
  definition: string;
  arguments?: string[];
}

const MAX_ROUNDS = 10;

export function macrosIn({ stages }: Search) {
  return allStages(stages).flatMap(({ tokens }) => tokensOfKind(tokens, "macro"));
}

/** Puts each macro's definition in its place, as Splunk does. One that `find` does not know is left as it is. */
export function expandMacros(text: string, find: (name: string) => Macro | undefined): string {
  let expanded = text;
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const before = expanded;
    for (const { text: call, start, end } of macrosIn(parseSpl(before)).sort((a, b) => b.start - a.start)) {
      const [, name = "", list = ""] = /^\s*([^(\s]+)\s*(?:\((.*)\)\s*)?$/s.exec(call) ?? [];
      const macro = find(name);
      if (!macro) continue;
      const values = (list.match(/(?:[^,"]|"[^"]*")+/g) ?? []).map((value) => value.trim().replace(/^"(.*)"$/s, "$1"));
      const body = macro.definition.replace(
        /\$(\w+)\$/g,
        (whole, key) => values[macro.arguments?.indexOf(key) ?? -1] ?? whole,
      );
      expanded = expanded.slice(0, start) + body + expanded.slice(end);
    }
    if (expanded === before) break;
  }
  return expanded;
}
