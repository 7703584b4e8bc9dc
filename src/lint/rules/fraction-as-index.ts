import { calleeName } from "../../analysis/statements.ts";
import { type PythonFacts, readPython } from "../../languages/python/read.ts";
import { type Node, operatorOf } from "../../languages/python/tree.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

/** A division by a whole number that is assigned as it is, or ends an index or a range. */
const IN_DOUBT = /= [\w.]+(?:\([\w.]+\))? ?\/ ?\d+(?: if |\n)|[\w)] ?\/ ?\d+(?:\)?\]|:\]|\):)/;

export const fractionAsIndex: Rule = {
  name: "fraction-as-index",
  summary: "Custom code uses the result of `/` where only a whole number will do.",
  why: "In Python 3, `50 / 10` is `5.0`, which raises an error as an index, in a slice or in `range`.",
  *checkCode({ snippets, isPython2 }) {
    for (const snippet of isPython2 ? [] : snippets) {
      const facts = readPython(snippet.text, IN_DOUBT);
      for (const node of facts.nodes) {
        if ((node.type !== "VariableName" && operatorOf(node) !== "/") || !needsWholeNumber(node, facts)) continue;
        if (isFraction(latestValue(node, facts)))
          yield inCode(
            snippet,
            node.from,
            `${quoted(node.text)} is a fraction, such as 5.0, where a whole number is needed; divide with \`//\``,
          );
      }
    }
  },
};

/** For a variable, what it was last given above. */
function latestValue(node: Node | undefined, { names }: PythonFacts): Node | undefined {
  if (node?.type !== "VariableName") return node;
  return names.findLast(({ name, value }) => name === node.text && value && value.to <= node.from)?.value;
}

function isFraction(value: Node | undefined): boolean {
  if (value?.type === "ConditionalExpression") return isFraction(value.children[0]);
  return !!value && operatorOf(value) === "/";
}

/** A dictionary takes 5.0 for the key 5, so an index counts only if what it indexes is known. */
function needsWholeNumber({ parent }: Node, facts: PythonFacts): boolean {
  if (parent?.type === "Slice") return true;
  if (parent?.type === "Subscript") return latestValue(parent.parent?.children[0], facts)?.type === "ArrayExpression";
  return parent?.type === "ArgList" && calleeName(parent.parent) === "range";
}
