// The values of string literals.
import type { Node } from "./tree.ts";

export interface StringLiteral {
  node: Node;
  /** Where the text between the quotes lies. */
  from: number;
  to: number;
  /** That text as it is written, escapes and the fields of an f-string included. */
  text: string;
  isRaw: boolean;
  isFormat: boolean;
}

const ESCAPE = /\\(?:([0-7]{1,3})|x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|([\s\S]))/g;
const ESCAPED: Record<string, string> = {
  ...{ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" },
  ...{ "\n": "", "\\": "\\", "'": "'", '"': '"' },
};

export function isStringNode({ type }: Node): boolean {
  return type === "String" || type === "FormatString";
}

export function literalOf(node: Node): StringLiteral {
  const whole = node.text;
  const [opening = "", prefix = "", quotes = ""] = /^(\w*)("""|'''|["'])/.exec(whole) ?? [];
  const isClosed = whole.length >= opening.length + quotes.length && whole.endsWith(quotes);
  const text = whole.slice(opening.length, whole.length - (isClosed ? quotes.length : 0));
  const from = node.from + opening.length;
  return { node, from, to: from + text.length, text, isRaw: /r/i.test(prefix), isFormat: node.type === "FormatString" };
}

export function unescaped(text: string): string {
  return text.replace(ESCAPE, (whole, octal, byte, short, long, character) => {
    if (character !== undefined) return ESCAPED[character] ?? whole;
    return String.fromCodePoint(octal ? Number.parseInt(octal, 8) : Number.parseInt(byte ?? short ?? long, 16));
  });
}

/** The value of an expression that is a fixed string. We have no table for a character that is given by its name. */
export function stringValue(node: Node | undefined): string | undefined {
  if (node?.type === "ContinuedString") {
    const parts = node.children.map(stringValue);
    return parts.includes(undefined) ? undefined : parts.join("");
  }
  if (!node || !isStringNode(node) || node.child("FormatReplacement")) return undefined;
  const { text, isRaw, isFormat } = literalOf(node);
  // Python reads every line ending as a line feed, and doubled braces before escapes.
  const lines = text.replace(/\r\n?/g, "\n");
  const written = isFormat ? lines.replace(/([{}])\1/g, "$1") : lines;
  if (isRaw) return written;
  return written.replaceAll("\\\\", "").includes("\\N{") ? undefined : unescaped(written);
}
