// What a picture can say of a block or an arrow. Each mark has a word, a sign and a kind of line as well as a colour.
import { COLOURS } from "./palette.ts";

export type Mark = "added" | "removed" | "changed" | "taken" | "not-taken" | "failed" | "stalled" | "uncovered";

export interface MarkLook {
  word: string;
  line: string;
  fill: string;
  width: number;
  dashes?: string;
  /** A path around the middle of a badge. */
  sign: string;
  /** It is the rule rather than the news, so on an arrow the line says it alone. */
  isCommon?: true;
}

const { green, greenTint, red, redTint, amber, amberTint, muted, paper } = COLOURS;

export const MARKS: Record<Mark, MarkLook> = {
  added: { word: "added", line: green, fill: greenTint, width: 2.5, sign: "m-4 0h8m-4-4v8" },
  removed: { word: "removed", line: red, fill: redTint, width: 2.5, dashes: "6 4", sign: "m-4 0h8" },
  changed: { word: "changed", line: amber, fill: amberTint, width: 2.5, sign: "m-4.5 1q2.2-4 4.5-1t4.5-1" },
  taken: { word: "taken", line: green, fill: greenTint, width: 3, sign: "m-4 0l3 3 5-6", isCommon: true },
  "not-taken": {
    word: "not taken",
    line: muted,
    fill: paper,
    width: 1,
    dashes: "2 4",
    sign: "m-3 3l6-6",
    isCommon: true,
  },
  failed: { word: "failed", line: red, fill: redTint, width: 3, sign: "m-3-3l6 6m0-6l-6 6" },
  stalled: { word: "stalled", line: amber, fill: amberTint, width: 3, sign: "m-2-3.5v7m4-7v7" },
  uncovered: { word: "uncovered", line: amber, fill: amberTint, width: 2.5, dashes: "6 4", sign: "m0-4v4.5m0 3.4v.1" },
};
