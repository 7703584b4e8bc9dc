// Compares code apart from how it is spelt.
import { readPython } from "./read.ts";
import { isStringNode, literalOf, stringValue } from "./strings.ts";
import type { Node } from "./tree.ts";

/** Whether two texts differ only in comments, spacing, quotes and trailing commas. */
export function isSameProgram(a: string, b: string): boolean {
  return a === b || spelling(a) === spelling(b);
}

function spelling(code: string): string {
  const counts = (node: Node) => node.type !== "Comment" && node.type !== ",";
  const wordFor = (node: Node) => {
    if (isStringNode(node))
      return `${/^r?b/i.test(node.text) ? "b" : ""}${JSON.stringify(stringValue(node) ?? [literalOf(node).text])}`;
    return node.children.length > 0 || !node.parent ? `${node.type}/${node.children.filter(counts).length}` : node.text;
  };
  return readPython(code).nodes.filter(counts).map(wordFor).join(" ");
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
