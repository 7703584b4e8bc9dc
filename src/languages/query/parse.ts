// Query expressions are a small part of JavaScript. acorn parses them, and all that lies outside that part is refused here.
import { type AnyNode, type CallExpression, type Expression, parse } from "acorn";
import { InputError } from "../../platform/errors.ts";
import { didYouMean } from "../../platform/text.ts";
import { BINARY, LIST_METHODS, METHODS } from "./operators.ts";
import { Pattern } from "./pattern.ts";

const MAX_LENGTH = 2000;
const MAX_DEPTH = 100;
const NOT_ALLOWED = "is not allowed in a query, which may compare fields and call their methods";

/** `names` are those that the expression may start from. */
export function parseQuery(source: string, names: string[]): Expression {
  if (source.length > MAX_LENGTH)
    throw new InputError(`the expression is longer than the limit of ${MAX_LENGTH} characters`);
  let statements: AnyNode[];
  try {
    statements = parse(source, { ecmaVersion: 2022 }).body;
  } catch (error) {
    throw new InputError(`the expression does not parse: ${(error as Error).message}`);
  }
  const [statement] = statements;
  if (statement?.type !== "ExpressionStatement" || statements.length > 1)
    throw new InputError('write one expression, such as: action == "block ip"');

  const vet = (node: AnyNode, known: string[], depth: number) => {
    if (depth > MAX_DEPTH) throw new InputError(`the expression nests deeper than the limit of ${MAX_DEPTH} levels`);
    const parts = partsOf(node, known);
    if (typeof parts === "string") throw new InputError(`\`${source.slice(node.start, node.end)}\` ${parts}`);
    for (const part of parts) {
      const [parameter, ...more] =
        part.type === "ArrowFunctionExpression" && node.type === "CallExpression" && part === node.arguments[0]
          ? part.params
          : [];
      if (parameter?.type === "Identifier" && more.length === 0 && "body" in part)
        vet(part.body as AnyNode, [...known, parameter.name], depth + 1);
      else vet(part, known, depth + 1);
    }
  };
  vet(statement.expression, names, 0);
  return statement.expression;
}

/** What a node is made of, or why it is refused. */
function partsOf(node: AnyNode, names: string[]): AnyNode[] | string {
  switch (node.type) {
    case "Literal":
      if (node.regex) Object.assign(node, { value: new Pattern(node.regex.pattern, node.regex.flags) });
      return [];
    case "Identifier":
      if (names.includes(node.name) || node.name === "undefined") return [];
      return `is not a field.${didYouMean(node.name, names) || ` Put text in quotes, or use one of: ${names.join(", ")}.`}`;
    case "ArrayExpression":
      return node.elements.filter((element) => element !== null);
    case "ChainExpression":
      return [node.expression];
    case "MemberExpression":
      return node.computed ? [node.object, node.property] : [node.object];
    case "ConditionalExpression":
      return [node.test, node.consequent, node.alternate];
    case "LogicalExpression":
      return [node.left, node.right];
    case "UnaryExpression":
      return node.operator === "!" || node.operator === "-" ? [node.argument] : NOT_ALLOWED;
    case "BinaryExpression":
      return BINARY.has(node.operator) ? [node.left, node.right] : NOT_ALLOWED;
    case "AssignmentExpression":
      return "assigns; compare with ==";
    case "CallExpression":
      return partsOfCall(node);
    default:
      return NOT_ALLOWED;
  }
}

function partsOfCall({ callee, arguments: given }: CallExpression): AnyNode[] | string {
  if (callee.type !== "MemberExpression" || callee.computed || callee.property.type !== "Identifier")
    return NOT_ALLOWED;
  const { name } = callee.property;
  if (given.length > 1) return "passes more than one argument";
  if (!METHODS.includes(name))
    return `calls no known method.${didYouMean(name, METHODS) || ` There are: ${METHODS.join(", ")}.`}`;
  const passesFunction = given[0]?.type === "ArrowFunctionExpression";
  if (passesFunction === LIST_METHODS.has(name)) return [callee.object, ...given];
  return passesFunction
    ? "takes a value; to test each item, use `some`"
    : `takes a function, as in ${name}(x => x == "a")`;
}
