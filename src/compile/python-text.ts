// How the editor spells values and lays out lines.
import type { Scalar } from "../playbook/checks.ts";
import type { Dialect } from "../playbook/versions/dialect.ts";

/** Lines that stand together. A blank line separates one paragraph from the next; an empty one vanishes. */
export type Paragraph = string[];

export const INDENT = "    ";
/** An empty line that keeps its margin, unlike `""`. */
export const INDENTED_BLANK = " ";
export const RULE = "#".repeat(80);

export function indent(lines: string[], depth = 1): string[] {
  const margin = INDENT.repeat(depth);
  return lines.map((line) => (line === "" ? line : margin + line));
}

/** A JSON string is also a Python string with the same value. */
export function quote(text: string): string {
  return /[^ !#-[\]-~]/.test(text) ? JSON.stringify(text) : `"${text}"`;
}

export function tripleQuote(text: string): string {
  return `""${quote(text)}""`;
}

export function pythonBoolean(value: boolean): string {
  return value ? "True" : "False";
}

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;

/** A value as the user typed it: numbers and Python's constants go in bare, the rest is a string. */
export function literal(value: Scalar, { lowerCaseBooleans }: Dialect): string {
  if (value === null || value === undefined) return "None";
  if (typeof value === "boolean") return pythonBoolean(value);
  if (typeof value === "number") return String(value);
  if (NUMBER.test(value) || ["None", "True", "False", "[]"].includes(value)) return value;
  if (lowerCaseBooleans && (value === "true" || value === "false")) return pythonBoolean(value === "true");
  return quote(value);
}

/** `opening[`, one item a line with commas between, then `]closing`. */
export function listLines(opening: string, items: string[], closing = ""): string[] {
  if (items.length === 0) return [`${opening}[]${closing}`];
  const last = items.length - 1;
  return [`${opening}[`, ...items.map((item, at) => `${INDENT}${item}${at < last ? "," : ""}`), `]${closing}`];
}

/** A call on one line; arguments that do not apply are passed as falsy values. */
export function call(callee: string, ...callArguments: (string | false | null | undefined)[]): string {
  let text = "";
  for (const argument of callArguments) if (argument) text += text ? `, ${argument}` : argument;
  return `${callee}(${text})`;
}

const BANNER_WIDTH = 75;

/** A block's description as a framed comment. The editor breaks a line after the word that passes the width. */
export function banner(description: string | null | undefined): Paragraph {
  if (!description) return [];
  const lines = [RULE];
  for (const sentence of description.split(/\n|\r(?!\n)|\0/)) {
    const words = sentence.split(" ");
    let line = "";
    for (const [at, word] of words.entries()) {
      const isLast = at === words.length - 1;
      line += isLast ? word : `${word} `;
      if (isLast || line.length > BANNER_WIDTH) {
        lines.push(`# ${line}`);
        line = "";
      }
    }
  }
  return [...lines, RULE];
}
