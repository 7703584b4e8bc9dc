// The names of inputs and outputs, where Python writes them as the keys of dictionaries.
import { calleeName, descendantsOf } from "../analysis/statements.ts";
import { callOf, type PythonFacts } from "../languages/python/read.ts";
import { stringValue } from "../languages/python/strings.ts";
import { ancestorsOf, elementsOf, itemsOf, type Node } from "../languages/python/tree.ts";

const PASSES_ON = /^(append|extend|insert|update)$/;

/** The top-level function around a node. A block's custom code has none, and is one scope. */
export function scopeOf(node: Node): Node {
  const ancestors = ancestorsOf(node);
  return ancestors.find(({ type, lead }) => type === "FunctionDefinition" && lead === "") ?? ancestors.at(-1) ?? node;
}

/**
 * The keys of the dictionaries that some expressions or variables of one scope stand for, by themselves or in lists:
 * where they are written, and where they are read.
 */
export function keysOf(
  starts: (Node | string)[],
  scope: Node,
  { names }: PythonFacts,
): { written: Node[]; read: Node[] } {
  const [written, read]: [Node[], Node[]] = [[], []];
  const uses = names.filter(({ node }) => scopeOf(node) === scope);
  const pending = new Set<Node | string | undefined>(starts);
  const follow = (nodes: (Node | undefined)[]) => {
    for (const node of nodes) pending.add(node?.type === "VariableName" ? node.text : node);
  };

  const readUse = (node: Node): void => {
    const { parent, next } = node as Node & { parent: Node };
    if (next?.type === "AssignOp" && parent.type === "ArgList") return;
    if (next?.type === "AssignOp" || next?.type === "UpdateOp") follow([parent.children.at(-1)]);
    else if (parent.type === "ForStatement" && parent.children[3] === node) follow([parent.children[1]]);
    else if (next?.type === "Subscript") {
      const key = next.children[1];
      if (stringValue(key) === undefined) readUse(parent);
      else (parent.next?.type === "AssignOp" ? written : read).push(key as Node);
    } else if (next?.type === "." && parent.parent?.type === "CallExpression") {
      const [method, { positional }] = [next.next?.text ?? "", callOf(parent.parent)];
      if (PASSES_ON.test(method)) follow(positional);
      else (method === "setdefault" ? written : read).push(...positional.slice(0, 1));
    } else if (parent.type === "BinaryExpression" && parent.child("in") && !next) read.push(parent.children[0] as Node);
  };

  for (const value of pending) {
    if (typeof value === "string") for (const { node } of uses.filter(({ name }) => name === value)) readUse(node);
    else if (value?.type === "DictionaryExpression") written.push(...itemsOf(value).map(([key]) => key as Node));
    else if (value?.type === "ArrayComprehensionExpression") follow([value.children[1]]);
    else if (value && /^(dict|list)$/.test(calleeName(value) ?? "")) follow(callOf(value).positional);
    else follow(value?.type === "VariableName" ? [value] : elementsOf(value));
  }
  return { written, read };
}

/** What a function's own `return` statements give. */
export function returnedBy(definition: Node): Node[] {
  const own = descendantsOf(definition, ({ type }) => type !== "FunctionDefinition");
  return own.flatMap(({ type, children }) => (type === "ReturnStatement" ? children.slice(1) : []));
}
