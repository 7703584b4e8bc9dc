// One comparison of a filter or decision, on two plain values.
import { addressOf, isInNetwork, networkOf } from "./addresses.ts";
import type { GuessId } from "./guesses.ts";
import { CannotRun } from "./stops.ts";
import { ExactNumber, isDict, isNone, str } from "./values.ts";

export interface Manner {
  ignoresCase: boolean;
  assume(id: GuessId): void;
}

const isEmpty = (value: unknown) =>
  isNone(value) || value === "" || ((Array.isArray(value) || isDict(value)) && Object.keys(value).length === 0);

const UNARY = new Map<string, (value: unknown) => boolean>([
  ["none", isNone],
  ["empty", isEmpty],
  ["true", (value) => str(value).toLowerCase() === "true"],
  ["false", (value) => str(value).toLowerCase() === "false"],
  ["list", Array.isArray],
]);

const ORDERS = new Map<string, (sign: number) => boolean>([
  ["<", (sign) => sign < 0],
  ["<=", (sign) => sign <= 0],
  [">", (sign) => sign > 0],
  [">=", (sign) => sign >= 0],
]);

export function compare(left: unknown, operator: string, right: unknown, manner: Manner): boolean {
  if (operator === "==") return equal(left, right, manner);
  if (operator === "!=") return !equal(left, right, manner);
  if (operator === "in") return isIn(left, right, manner);
  if (operator === "not in") return !isIn(left, right, manner);
  const order = ORDERS.get(operator);
  if (order) return order(signOf(left, right, manner));
  const [, not, property = ""] = /^is (not )?(\w+)$/.exec(operator.toLowerCase()) ?? [];
  const test = UNARY.get(property);
  if (!test) throw new CannotRun(`The operator "${operator}" is not simulated.`);
  if (property !== "none") manner.assume("unary-operator");
  return test(left) === !not;
}

function equal(left: unknown, right: unknown, manner: Manner): boolean {
  const [a, b] = [left ?? "", right ?? ""];
  if (typeof a === "string" && typeof b === "string") return folded(a, manner) === folded(b, manner);
  if (typeof a === "boolean" && typeof b === "boolean") return a === b;
  if (typeof a === "boolean" || typeof b === "boolean") {
    const isSame = str(a).toLowerCase() === str(b).toLowerCase();
    if (isSame) manner.assume("boolean-text");
    return isSame || ([a, b].some((value) => typeof value === "number") && Number(a) === Number(b));
  }
  const [x, y] = [numberOf(a), numberOf(b)];
  if (x === undefined || y === undefined)
    return folded(JSON.stringify(a), manner) === folded(JSON.stringify(b), manner);
  if (x === y && (typeof a === "string" || typeof b === "string")) manner.assume("numeric-text");
  // Two long ids may round to one number.
  return x === y && (Math.abs(x) <= Number.MAX_SAFE_INTEGER || str(a) === str(b));
}

function isIn(left: unknown, right: unknown, manner: Manner): boolean {
  if (Array.isArray(left)) return left.some((item) => isIn(item, right, manner));
  if (Array.isArray(right))
    return right.some((item) => (isNone(item) ? isNone(left) : equal(left, item, manner) || isInNetwork(left, item)));
  if (isNone(left) || isNone(right)) return false;
  if (isDict(right)) return Object.hasOwn(right, str(left));
  if (addressOf(left) && networkOf(right)) return isInNetwork(left, right);
  return folded(str(right), manner).includes(folded(str(left), manner));
}

/** NaN for values that have no order. */
function signOf(left: unknown, right: unknown, manner: Manner): number {
  const [x, y] = [numberOf(left), numberOf(right)];
  if (x !== undefined && y !== undefined) {
    if (typeof left === "string" || typeof right === "string") manner.assume("numeric-text");
    return x - y;
  }
  if (typeof left === "string" && typeof right === "string" && left !== "" && right !== "") {
    const [a, b] = [folded(left, manner), folded(right, manner)];
    return a < b ? -1 : Number(a > b);
  }
  manner.assume("none-order");
  return Number.NaN;
}

function numberOf(value: unknown): number | undefined {
  const isNumeric = typeof value === "string" ? /^-?\d+(\.\d+)?$/.test(value) : typeof value === "number";
  return isNumeric || value instanceof ExactNumber ? Number(value) : undefined;
}

function folded(text: string, { ignoresCase }: Manner): string {
  return ignoresCase ? text.toLowerCase() : text;
}
