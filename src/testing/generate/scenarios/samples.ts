// Believable values, from the name of a field or its "contains" type. Each field gets its own, so that a mix-up shows.
import { hash } from "node:crypto";
import { lastKey, type Path } from "./paths.ts";

interface Seed {
  /** The field's name, as part of an address. */
  word: string;
  number: number;
  digits: string;
}

/** The first that fits the end of the name. Addresses are of the ranges that are kept for examples. */
const SAMPLES: [name: string, sample: (seed: Seed) => unknown][] = [
  ["mac( address)?", ({ digits }) => `00:00:5e:00:53:${digits.slice(0, 2)}`],
  ["e?mail( address)?|sender|recipient|from|to|upn|principal name", ({ word }) => `${word}@corp.example`],
  ["ip|ipv4|address|addr|src|dst|dest", ({ number }) => `203.0.113.${number}`],
  ["url|uri|link|permalink", ({ word }) => `https://site.example/${word}`],
  ["domain|fqdn|host|host ?name", ({ word }) => `${word}.example`],
  ["md5", ({ digits }) => digits.slice(0, 32)],
  ["sha1|vault id", ({ digits }) => digits.slice(0, 40)],
  ["sha256|hash", ({ digits }) => digits],
  ["file ?name", ({ word }) => `${word}.exe`],
  ["path", ({ word }) => `/tmp/${word}.exe`],
  ["time|date|timestamp|at|seen", ({ number }) => `2026-12-${10 + (number % 20)}T08:00:00.000000Z`],
  ["container( id)?", () => 1],
  ["id|count|score|total|number|port|size|positives|confidence|days|code|(num|total) .*", ({ number }) => number],
  ["(is|has) .*|success", () => true],
];
const PATTERNS = SAMPLES.map(([name, sample]) => [new RegExp(`(^| )(${name})(e?s)?$`), sample] as const);

function seedOf(path: Path, row: number): Seed & { name: string } {
  const name = lastKey(path)
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[^a-z\d]+/gi, " ")
    .trim()
    .toLowerCase();
  const digits = hash("sha256", `${path.join(".")} ${row}`);
  const word = `${name.replaceAll(" ", "-") || "value"}${row > 0 ? `-${row + 1}` : ""}`;
  return { name, word, digits, number: 2 + (Number.parseInt(digits.slice(0, 4), 16) % 97) };
}

export function sampleFor(path: Path, row = 0, types: string[] = []): unknown {
  const seed = seedOf(path, row);
  const [fitting] = [...types, seed.name].flatMap((name) => PATTERNS.filter(([pattern]) => pattern.test(name)));
  return fitting ? fitting[1](seed) : `${seed.word}-${seed.number}`;
}

export function numberFor(path: Path, row = 0): number {
  return seedOf(path, row).number;
}
