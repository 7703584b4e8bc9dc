// Whether the expression that raised would do so with any data, since all that it works on is fixed by the code.
import { callOf, readPython } from "../../languages/python/read.ts";
import { stringValue } from "../../languages/python/strings.ts";
import type { Node } from "../../languages/python/tree.ts";
import { CONTAINER_FIELDS } from "../../lint/datapath-spelling.ts";
import type { Code } from "../../run/program.ts";
import type { Span } from "../../run/result.ts";
import type { BlockEvent, Trial } from "../generate/scenarios/trial.ts";
import { type Fixed, FixedTypes, isScalar } from "./fixed-types.ts";

type Raised = BlockEvent<"exception">;

const OPERATION = /^((Binary|Member|Call)Expression|UpdateStatement)$/;
/** These depend on their arguments alone, and not on files, the network or our stand-ins. */
const PURE =
  /^(len|int|float|str|bytes|list|dict|set|tuple|sorted|sum|min|max|range|round|zip|enumerate)$|^(json|re|math|base64|hashlib|datetime|ipaddress|urllib\.parse)\./;
/** These take a list or dict as a whole, so what it holds cannot be the fault. */
const TAKES_WHOLE = /^(int|float|range|round|json\.loads?|(re|base64|hashlib)\.\w+|\.(replace|r?split|[lr]?strip))$/;

/** The expression that raised, and the types of the code around it. */
function placeOf({ span }: Raised, { python, kind, functions }: Code, { scenario }: Trial) {
  if (!Array.isArray(span)) return undefined;
  const text = python.replace(/\r\n?/g, "\n");
  const [from, to] = offsetsOf(span, text);
  const facts = readPython(text);
  // In a chain over several lines, Python starts a call at the name of its method.
  const node = facts.nodes.findLast((one) => one.to === to && one.from <= from && one.type !== "PropertyName");
  const isBlock = (name: string) => kind === "playbook" && Object.hasOwn(functions, name);
  return node && { node, types: new FixedTypes(facts, isBlock, scenario.container ?? {}) };
}

function offsetsOf([line, column, lastLine, lastColumn]: Span, text: string): [number, number] {
  const lines = text.split("\n");
  const offset = (line: number, bytes: number) =>
    lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0) +
    Buffer.from(lines[line - 1] ?? "").toString("utf8", 0, bytes).length;
  return [offset(line, column), offset(lastLine, lastColumn)];
}

export function isUnavoidable(raised: Raised, code: Code, trial: Trial): boolean {
  const place = placeOf(raised, code, trial);
  if (!place) return false;
  const { node, types } = place;
  // Python gives the same place for working out a value and for looping over it or entering it.
  if (node.parent?.type === "WithStatement") return false;
  const isLoopedOver =
    node.parent?.child("for") && node.parent.children.some(({ type, next }) => type === "in" && next === node);
  if (isLoopedOver && /is not iterable/.test(raised.message))
    return raised.message.startsWith(`'${types.of(node)?.type}' `);
  if (!OPERATION.test(node.type)) return false;

  const { operands, looksInside } = operationAt(node, types);
  const fixed = operands.map((one) => types.of(one));
  if (fixed.length === 0 || !fixed.every((one) => one !== undefined)) return false;
  // Custom code may call a block without its container.
  if (raised.message.includes("NoneType") && fixed.every(({ type }) => type !== "NoneType")) return false;
  if (fixed.every(({ isLiteral }) => isLiteral)) return true;
  return (
    /^(Type|Attribute)Error$/.test(raised.type) &&
    (!looksInside(fixed) || fixed.every((one) => one.isLiteral || isScalar(one)))
  );
}

interface Operation {
  /** Empty if the operation itself is not known. */
  operands: (Node | undefined)[];
  /** Whether the items of a list or dict may be at fault, which can be data. */
  looksInside(types: Fixed[]): boolean;
}

function operationAt(node: Node, types: FixedTypes): Operation {
  const { type, children } = node;
  const [first, second] = children;
  if (type === "MemberExpression") {
    const subscript = node.child("Subscript");
    const isTuple = (fixed: Fixed[]) => fixed[1]?.type === "tuple";
    return { operands: subscript ? [first, ...subscript.children.slice(1, -1)] : [first], looksInside: isTuple };
  }
  if (type !== "CallExpression")
    return {
      operands: [first, children.at(-1)],
      looksInside: ([left, right]) => second?.text === "%" || left?.type === right?.type || left?.type === "tuple",
    };
  const { callee, positional, keywords, isUnpacked } = callOf(node);
  const given = isUnpacked || node.child("ArgList")?.child("for") ? [undefined] : [...positional, ...keywords.values()];
  const name = types.libraryName(callee) ?? "";
  if (PURE.test(name)) return { operands: given, looksInside: () => !TAKES_WHOLE.test(name) };
  const method = callee.child("PropertyName")?.text;
  return { operands: method ? [callee.children[0], ...given] : [], looksInside: () => !TAKES_WHOLE.test(`.${method}`) };
}

export const isContainerField = (name: string) => CONTAINER_FIELDS.includes(name);

/** The key that the code took from the container itself, if no container is known to have it. */
export function unknownFieldIn(raised: Raised, code: Code, trial: Trial): string | undefined {
  const place = raised.type === "KeyError" && placeOf(raised, code, trial);
  if (!place) return undefined;
  const { node, types } = place;
  const key = stringValue(node.child("Subscript")?.children[1]);
  const isUnknown = key !== undefined && !isContainerField(key) && !types.isWritten(key);
  return isUnknown && types.of(node.children[0])?.isContainer ? key : undefined;
}
