// How many rows a search can give at most, as far as its text shows.
import { argumentsOf, isWord } from "./tokens.ts";
import type { Stage } from "./tree.ts";

const ADD_NO_ROWS = new Set(
  `bin convert dedup eval eventstats fieldformat fields fillnull head iplocation lookup regex rename replace reverse rex
  search sort spath streamstats table tail where`.split(/\s+/),
);
const USUAL_LIMIT = 10;

/** Infinity where the text sets no limit. */
export function mostRows(stages: Stage[]): number {
  return stages.reduce(
    (most, stage) => Math.min(limitOf(stage), ADD_NO_ROWS.has(stage.command ?? "") ? most : Number.POSITIVE_INFINITY),
    Number.POSITIVE_INFINITY,
  );
}

function limitOf({ command = "", tokens }: Stage): number {
  const isPlain = tokens.every(({ kind }) => kind !== "macro" && kind !== "brackets");
  if (!isPlain || tokens.some((token) => isWord(token, "by", "groupby"))) return Number.POSITIVE_INFINITY;
  if (command === "stats" || (command === "tstats" && !tokens.some((token) => isWord(token, "append", "prestats"))))
    return 1;
  if (!["head", "tail", "top", "rare"].includes(command)) return Number.POSITIVE_INFINITY;
  const all = argumentsOf(tokens);
  const limit = all.find(({ option, text = "" }) => (option ? option.toLowerCase() === "limit" : /^\d+$/.test(text)));
  // A head with a condition goes on for as long as that holds.
  if (command === "head" && all.length > (limit ? 1 : 0)) return Number.POSITIVE_INFINITY;
  return (limit ? Number(limit.text) : USUAL_LIMIT) || Number.POSITIVE_INFINITY;
}
