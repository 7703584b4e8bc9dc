// Interprets what `parseQuery` accepted. Only a value's own properties can be read, and the work is counted.
import type { AnyNode, CallExpression, Expression, Identifier, MemberExpression } from "acorn";
import { InputError } from "../../platform/errors.ts";
import { BINARY, LIST_METHODS, TEXT_METHODS } from "./operators.ts";
import { Pattern } from "./pattern.ts";

export const MAX_STEPS = 1_000_000;
const CHARACTERS_PER_STEP = 16;

type Scope = (name: string) => unknown;

/** The steps that are left. Several evaluations may share them. */
export interface Budget {
  steps: number;
}

export function evaluate(expression: Expression, fields: object, budget: Budget): unknown {
  const spend = (steps: number) => {
    budget.steps -= steps;
    if (budget.steps < 0) throw new InputError("the expression takes too many steps; nest fewer list methods");
  };

  function visit(node: AnyNode, scope: Scope): unknown {
    const value = compute(node, scope);
    spend(1 + (typeof value === "string" || Array.isArray(value) ? value.length / CHARACTERS_PER_STEP : 0));
    return value;
  }

  function compute(node: AnyNode, scope: Scope): unknown {
    switch (node.type) {
      case "Literal":
        return node.value;
      case "Identifier":
        return scope(node.name);
      case "ArrayExpression":
        return node.elements.map((element) => element && visit(element, scope));
      case "ChainExpression":
        return visit(node.expression, scope);
      case "MemberExpression":
        return own(
          visit(node.object, scope),
          node.computed ? visit(node.property, scope) : (node.property as Identifier).name,
        );
      case "ConditionalExpression":
        return visit(visit(node.test, scope) ? node.consequent : node.alternate, scope);
      case "LogicalExpression": {
        const left = visit(node.left, scope);
        const isSettled = node.operator === "&&" ? !left : node.operator === "||" ? left : (left ?? null) !== null;
        return isSettled ? left : visit(node.right, scope);
      }
      case "UnaryExpression": {
        const value = visit(node.argument, scope);
        return node.operator === "!" ? !value : BINARY.get("-")?.(0, value);
      }
      case "BinaryExpression":
        return BINARY.get(node.operator)?.(visit(node.left, scope), visit(node.right, scope));
      default:
        return call(node as CallExpression, scope);
    }
  }

  /** A method of something that lacks it gives undefined, since most fields exist only on some types of block. */
  function call({ callee, arguments: [argument] }: CallExpression, scope: Scope): unknown {
    const { object, property } = callee as MemberExpression;
    const [target, method] = [visit(object, scope), (property as Identifier).name];
    if (argument?.type === "ArrowFunctionExpression") {
      const parameter = (argument.params[0] as Identifier).name;
      const apply = (item: unknown) => visit(argument.body, (name) => (name === parameter ? item : scope(name)));
      return Array.isArray(target) ? LIST_METHODS.get(method)?.(target, apply) : undefined;
    }
    const given = argument ? visit(argument, scope) : "";
    if (Array.isArray(target)) return method === "includes" ? target.includes(given) : undefined;
    if (typeof given !== "string") return undefined;
    if (typeof target === "string") return TEXT_METHODS.get(method)?.(target, given);
    if (!(target instanceof Pattern) || method !== "test") return undefined;
    spend((given.length * target.size) / CHARACTERS_PER_STEP ** 2);
    return target.test(given);
  }

  return visit(expression, (name) => own(fields, name));
}

function own(value: unknown, key: unknown): unknown {
  if (value === undefined || value === null || (typeof key !== "string" && typeof key !== "number")) return undefined;
  return Object.hasOwn(Object(value), key) ? Object(value)[key] : undefined;
}
