// Compares code apart from how it is spelt.
import { readPython } from "./read.ts";
import { isStringNode, literalOf, stringValue } from "./strings.ts";
import type { Node } from "./tree.ts";

/** Whether two texts differ only in comments, spacing, quotes, and commas or brackets that change nothing. */
export function isSameProgram(a: string, b: string): boolean {
  return a === b || spelling(a) === spelling(b);
}

function spelling(code: string): string {
  const counts = (node: Node) => node.type !== "Comment" && !isSpareComma(node);
  const wordFor = (node: Node) => {
    if (isStringNode(node))
      return `${/^r?b/i.test(node.text) ? "b" : ""}${JSON.stringify(stringValue(node) ?? [literalOf(node).text])}`;
    return node.children.length > 0 || !node.parent ? `${node.type}/${node.children.filter(counts).length}` : node.text;
  };
  const nodes = readPython(code).nodes.filter((node) => counts(node) && !isSpareBracket(node));
  return nodes.map(wordFor).join(" ");
}

/** Anywhere else, a last comma makes a tuple. */
function isSpareComma({ type, next, parent }: Node): boolean {
  return type === "," && /^[)\]}]$/.test(next?.type ?? "") && parent?.type !== "Subscript";
}

/** The pair itself, or one of its marks. Within an operation a pair may count, as in `(a < b) < c`. */
function isSpareBracket(node: Node): boolean {
  const pair = node.type === "(" || node.type === ")" ? node.parent : node;
  return (
    pair?.type === "ParenthesizedExpression" && !/^(Binary|Unary|Conditional)Expression$/.test(pair.parent?.type ?? "")
  );
}

/** The words of each comment, and of each string that stands as a statement. */
export function commentsIn(code: string): string[] {
  return readPython(code).nodes.flatMap((node) => {
    const text = node.type === "Comment" ? node.text.replace(/^#+/, "") : docstringOf(node);
    return text?.replace(/\s+/g, " ").trim() || [];
  });
}

export function docstringOf(statement: Node): string | undefined {
  const isAlone = statement.type === "ExpressionStatement" && statement.children.length === 1;
  return isAlone ? stringValue(statement.children[0]) : undefined;
}
