import { calleeName } from "../../analysis/statements.ts";
import { readPython } from "../../languages/python/read.ts";
import { isTried, type Node, operatorOf } from "../../languages/python/tree.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";

/** The built-in ones that people raise. A block may have any other name that ends in Error. */
const EXCEPTION = "(?:Value|Type|Runtime|Key|Index|Lookup|NotImplemented|Permission|Connection)Error|Exception";
const MAKES_TEXT = "[lr]?strip|lower|upper|replace";
const IN_DOUBT = new RegExp(
  `\\n[ \\t]*(?:(?:${EXCEPTION})\\(|\\w+(?:\\[[\\w'"]+\\])*(?: ?(?:\\+[^=]|==)|\\.(?:${MAKES_TEXT})\\())`,
);
const IS_EXCEPTION = new RegExp(`^(${EXCEPTION})$`);
const IS_TEXT_METHOD = new RegExp(`^(${MAKES_TEXT})$`);

export const discardedResult: Rule = {
  name: "discarded-result",
  summary: "A statement works out a value, or builds an exception, and throws it away.",
  why: "The line does nothing, so the code goes on with the old value, or past the error.",
  *checkCode({ snippets }) {
    for (const snippet of snippets) {
      for (const node of readPython(snippet.text, IN_DOUBT).nodes) {
        const [expression, more] = node.type === "ExpressionStatement" ? node.children : [];
        const slip = expression && !more && slipIn(expression);
        if (slip) yield inCode(snippet, node.from, slip);
      }
    }
  },
};

function slipIn(expression: Node): string | undefined {
  if (IS_EXCEPTION.test(calleeName(expression) ?? "")) return "the exception is built but not raised; add `raise`";
  const operator = operatorOf(expression);
  if (operator === "==") return "the result of `==` is thrown away; write `=` to assign";
  // Code may try an operation only to see whether a value has the type for it.
  if (isTried(expression)) return undefined;
  if (operator === "+") return "the result of `+` is thrown away; write `+=`, or assign it";
  const method = expression.type === "CallExpression" && expression.children[0]?.child("PropertyName")?.text;
  if (!method || !IS_TEXT_METHOD.test(method)) return undefined;
  // The `replace` of files and tables works in place.
  if (/^os\.|\bPath\(|\binplace\b/.test(expression.text)) return undefined;
  return `\`.${method}()\` gives a new text, which is thrown away; assign it`;
}
