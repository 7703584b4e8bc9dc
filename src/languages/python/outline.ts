// Cuts a module into its top-level pieces, which join up to the same text.
import { readPython } from "./read.ts";

export interface Piece {
  /** Empty unless the piece starts with a definition. */
  name: string;
  /** With its decorator, and all that follows up to the next piece. */
  text: string;
}

/** One piece for each statement in the first column. */
export function topLevelStatements(python: string): Piece[] {
  const { nodes, definitions } = readPython(python);
  const names = new Map(
    definitions.map(({ node, name }) => [node.parent?.type === "DecoratedStatement" ? node.parent : node, name.text]),
  );
  const starts = (nodes[0]?.children ?? [])
    .filter(({ from, to }) => from < to && (from === 0 || python[from - 1] === "\n"))
    .map((node) => ({ from: node.from, name: names.get(node) ?? "" }));
  if (starts[0]?.from !== 0) starts.unshift({ from: 0, name: "" });
  return starts.map(({ from, name }, at) => ({ name, text: python.slice(from, starts[at + 1]?.from) }));
}

/**
 * One piece for the top of the file, and one for each chosen function. It goes by the layout alone, for speed, so it is
 * for comparing texts: a `def` that starts a line inside a string is cut at too.
 */
export function splitAtFunctions(python: string, isChosen: (name: string) => boolean): Piece[] {
  const pieces: Piece[] = [];
  let name = "";
  let start = 0;
  for (let at = python.indexOf("\ndef "); at >= 0; at = python.indexOf("\ndef ", at + 1)) {
    const next = /^\w*/.exec(python.slice(at + 5, at + 500))?.[0] ?? "";
    if (!isChosen(next)) continue;
    const lineAbove = python.lastIndexOf("\n", at - 1) + 1;
    const end = python[lineAbove] === "@" ? lineAbove : at + 1;
    pieces.push({ name, text: python.slice(start, end) });
    name = next;
    start = end;
  }
  pieces.push({ name, text: python.slice(start) });
  return pieces;
}

/** The offset of the first thing that is neither blank nor a comment, or -1. */
export function firstCodeOffset(python: string): number {
  const match = /^[ \t]*[^\s#]/m.exec(python);
  return match ? match.index + match[0].length - 1 : -1;
}
