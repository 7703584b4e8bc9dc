// What one version's Python has that the other's has not. A wrong guess costs only some runs.
import { splitAtFunctions } from "../../languages/python/outline.ts";
import type { Program } from "../../run/program.ts";
import { withoutNames } from "./same-code.ts";

export interface ChangedCode {
  blocks: Set<string>;
  /** Whether code that any block may use has changed: a helper, or the top of the file. */
  hasSharedCode: boolean;
  /** The short texts that only this version has. */
  texts: string[];
}

const SHORT_TEXT = /(["'])([^"'\\\n\0]{1,60})\1/g;

export function changedCode(own: Program, other: Program): ChangedCode {
  const [mine = [], theirs = []] = [own, other].map(({ functions }) => Object.keys(functions));
  const renamed = [...mine, ...theirs].filter((name) => mine.includes(name) !== theirs.includes(name));
  const piecesOf = ({ python }: Program) =>
    splitAtFunctions(`\n${python}`, () => true).map(({ name, text }) => ({ name, text: withoutNames(text, renamed) }));
  const textsIn = (pieces: { text: string }[]) =>
    new Set(pieces.flatMap(({ text }) => [...text.matchAll(SHORT_TEXT)].map(([, , inner = ""]) => inner)));
  const others = piecesOf(other);
  const known = new Set(others.map(({ text }) => text));
  const changed = piecesOf(own).filter(({ text }) => !known.has(text));
  const oldTexts = textsIn(others);
  return {
    blocks: new Set(changed.map(({ name }) => own.functions[name]?.block ?? name)),
    hasSharedCode: changed.some(({ name }) => own.kind === "function" || !Object.hasOwn(own.functions, name)),
    texts: [...textsIn(changed)].filter((text) => !oldTexts.has(text)),
  };
}
