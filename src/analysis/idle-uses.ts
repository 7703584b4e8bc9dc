// The uses of a value that a change of its text cannot harm.
import { ancestorsOf, type Node, operatorOf } from "../languages/python/tree.ts";
import { calleeName } from "./statements.ts";

const LOGS = /^(phantom\.(debug|error)|print)$/;

/** It only goes to the log, or is tested for being there, or for its size or type. */
export function isIdle(node: Node): boolean {
  return isTested(node) || ancestorsOf(node).some((outer) => LOGS.test(calleeName(outer) ?? ""));
}

function isTested(node: Node): boolean {
  const { parent } = node;
  if (!parent) return false;
  const operator = operatorOf(parent) ?? "";
  if (parent.type === "ParenthesizedExpression" || /^(and|or)$/.test(operator)) return isTested(parent);
  if (parent.type === "ConditionalExpression") return parent.children[2] === node;
  if (parent.type === "ArgList") {
    const callee = calleeName(parent.parent) ?? "";
    // The editor's template for a function tests its result in this way.
    return callee === "json.dumps" ? isTested(parent.parent as Node) : /^(len|bool|isinstance|type)$/.test(callee);
  }
  if (/^(is|==|!=)$/.test(operator)) return /^(None|""|''|\[\]|\{\})$/.test(parent.children.at(-1)?.text ?? "");
  return /^(If|While|Assert|Expression)Statement$/.test(parent.type) || parent.children[0]?.type === "not";
}
