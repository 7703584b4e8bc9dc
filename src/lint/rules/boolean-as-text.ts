import { calleeName } from "../../analysis/statements.ts";
import { type Name, readPython } from "../../languages/python/read.ts";
import { elementsOf, isTried, type Node, operatorOf } from "../../languages/python/tree.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

const BOOLEAN_WORD = /["'](true|false)["']/i;

export const booleanAsText: Rule = {
  name: "boolean-as-text",
  summary: 'A custom function expects an input to be the text "true" or "false", and cannot take a boolean.',
  why: "The editor passes `True` or `False` as a boolean when that is typed into a block, so the function raises an error.",
  *checkFiles({ kind, name }, [code]) {
    const snippet = code?.snippets[0];
    if (kind !== "function" || !snippet) return;
    const { definitions, names } = readPython(snippet.text, BOOLEAN_WORD);
    for (const input of definitions.findLast((one) => one.name.text === name)?.parameters ?? []) {
      const uses = names.filter((one) => one.name === input);
      const asText = uses.find(isComparedAsText);
      if (!asText || isTried(asText.node) || uses.some((use) => allowsFor(use, asText.node))) continue;
      const message = `the input ${quoted(input)} must be text, but a block that is given \`True\` passes a boolean; compare ${quoted(`str(${input}).lower()`)}`;
      yield inCode(snippet, asText.node.from, message);
    }
  },
};

function isComparedAsText({ node, dotted, name }: Name): boolean {
  const comparison = node.parent?.parent?.parent;
  if (!/^\.(lower|upper|casefold)$/.test(dotted.slice(name.length)) || !comparison) return false;
  const other = comparison.children.at(-1) as Node;
  const isWord = [other, ...elementsOf(other)].some(({ type, text }) => type === "String" && BOOLEAN_WORD.test(text));
  return isWord && operatorOf(comparison) !== undefined;
}

/** It converts the input first, or asks what it is. To refuse all that is not text is no allowance. */
function allowsFor({ node, value }: Name, asText: Node): boolean {
  if (value) return value.to < asText.from && value.type !== "String";
  const call = node.parent?.parent;
  if (!["isinstance", "type"].includes(calleeName(call) ?? "")) {
    const compared = node.parent && operatorOf(node.parent) && node.parent.children.at(-1);
    return !!compared && node.from < asText.from && /\bTrue\b/.test(compared.text);
  }
  const refusal = call?.parent?.children[0]?.type === "not" && call.parent.next;
  return !refusal || call.text.includes("bool") || refusal.children[1]?.type !== "RaiseStatement";
}
