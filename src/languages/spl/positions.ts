import { shorten } from "../../platform/text.ts";
import type { Problem } from "./tree.ts";

/** A problem as people and programs are told of it. Lines and columns count from 1. */
export interface PositionedProblem {
  message: string;
  fix: string;
  line: number;
  column: number;
  /** The start of the text that it is about. */
  text: string;
}

export function withPositions(text: string, problems: Problem[]): PositionedProblem[] {
  let line = 1;
  let lineStart = 0;
  let lineEnd = text.indexOf("\n");
  return problems
    .toSorted((a, b) => a.start - b.start)
    .map(({ message, fix, start, end }) => {
      for (; lineEnd >= 0 && lineEnd < start; lineEnd = text.indexOf("\n", lineStart)) {
        line += 1;
        lineStart = lineEnd + 1;
      }
      return { message, fix, line, column: start - lineStart + 1, text: shorten(text.slice(start, end), 60) };
    });
}
