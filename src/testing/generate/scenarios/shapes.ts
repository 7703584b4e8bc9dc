// What is known of a value in Python code: where in the scenario it comes from, and how it was taken apart.
import type { Path } from "./paths.ts";

/** Steps from a datapath's value, from the JSON of an HTTP response, from a custom list whose name is not known, or else from the top of the scenario. */
export interface Source {
  datapath?: string;
  isResponse?: true;
  isList?: true;
  steps: Path;
}

/** What an expression is known to be. */
export type Shape =
  | { source: Source }
  | { item: Shape }
  | { cells: Shape[] }
  | { literals: unknown[] }
  | { split: Shape; separator: string }
  | { partOf: Shape; whole: Whole }
  | { url: Shape }
  | { lengthOf: Shape }
  | "response"
  | undefined;

/** Makes a text that has a given part. */
export type Whole = (part: string) => string;

export const WORDS = ["one", "two", "three", "four"];

export const sourceOf = (shape: Shape) => (typeof shape === "object" && "source" in shape ? shape.source : undefined);
export const literalsOf = (shape: Shape) => (typeof shape === "object" && "literals" in shape ? shape.literals : []);

/** Where the rows of a list come from. */
export function rowSourceOf(shape: Shape): Source | undefined {
  if (typeof shape !== "object") return undefined;
  if ("item" in shape) return rowSourceOf(shape.item);
  if ("partOf" in shape) return rowSourceOf(shape.partOf);
  return "cells" in shape ? shape.cells.map(rowSourceOf).find(Boolean) : sourceOf(shape);
}

/** The piece of a split text at an index, which may count from the end. */
export function pieceOf(text: Shape, separator: string, index: number): Shape {
  const others = WORDS.slice(0, Math.max(index < 0 ? -index : index, 1));
  const whole = (part: string) => others.toSpliced(index < 0 ? 1 : index, 0, part).join(separator);
  return { partOf: text, whole };
}
