import { readPython } from "../../languages/python/read.ts";
import { stringValue } from "../../languages/python/strings.ts";
import { type Node, operatorOf } from "../../languages/python/tree.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

const IN_DOUBT = / (?:or|and) (?:"[^"\n]+"|'[^'\n]+') *(?:[:)]|or |and )| is (?:not )?(?:["']\w|\[\]|\{\})/;
const TESTS = ["IfStatement", "WhileStatement"];

export const constantTest: Rule = {
  name: "constant-test",
  summary: 'A test in custom code does not look at the value, as in `kind == "ip" or "url"` or `kind is "ip"`.',
  why: "A text by itself is always true, and `is` asks for the same object, not an equal one. The wrong branch runs.",
  *checkCode({ snippets }) {
    for (const snippet of snippets) {
      for (const node of readPython(snippet.text, IN_DOUBT).nodes) {
        const operator = operatorOf(node);
        const last = node.children.at(-1);
        if (!operator || !last) continue;
        if ((operator === "or" || operator === "and") && stringValue(last) && isTest(node))
          yield inCode(snippet, last.from, `${quoted(last.text)} by itself is always true; compare it, or use \`in\``);
        else if (operator === "is" && (stringValue(last) || last.text === "[]" || last.text === "{}"))
          yield inCode(
            snippet,
            last.from,
            `\`is\` does not compare a value with ${quoted(last.text)}; use \`==\` or \`!=\``,
          );
      }
    }
  },
};

/** Only its truth is used, so the text is no default, as it is in `(name or "nobody") == owner`. */
function isTest({ parent }: Node): boolean {
  if (!parent) return false;
  const passesOn = parent.type === "ParenthesizedExpression" || ["or", "and"].includes(operatorOf(parent) ?? "");
  return passesOn ? isTest(parent) : TESTS.includes(parent.type);
}
