// Finds the statements of a generated function again in a function that a person rewrote.
import type { PythonFacts } from "../languages/python/read.ts";
import { isStringNode, stringValue } from "../languages/python/strings.ts";
import { dottedName, itemsOf, type Node } from "../languages/python/tree.ts";
import { PARAMETERS } from "../playbook/phantom/functions.ts";

/** A node and all below it, in the order of the text, as far as `enters` allows. */
export function descendantsOf(root: Node, enters: (node: Node) => boolean = () => true): Node[] {
  const found: Node[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    found.push(node);
    if (node === root || enters(node)) for (const child of node.children.toReversed()) pending.push(child);
  }
  return found;
}

const isText = (node: Node) => isStringNode(node) || node.type === "ContinuedString";

/** Equal for code that differs only in spacing, comments, quotes and trailing commas. */
export function spellingOf(root: Node): string {
  const nodes = isText(root) ? [root] : descendantsOf(root, (node) => !isText(node));
  const words = nodes.map((node) => {
    if (isText(node)) return JSON.stringify(stringValue(node)) ?? node.text;
    if (node.type === "Body") return `<${node.children.length}>`;
    const isTrailing = node.type === "," && ")]}".includes(node.next?.type ?? ")");
    return node.children.length > 0 || isTrailing ? "" : node.text;
  });
  return words.filter(Boolean).join(" ");
}

export function isAlike(a: Node, b: Node): boolean {
  return a.text === b.text || spellingOf(a) === spellingOf(b);
}

export function isLiteral(node: Node): boolean {
  return descendantsOf(node).every(({ type }) => type !== "VariableName");
}

export function statementsOf(body: Node | undefined): Node[] {
  return body?.children.filter(({ type }) => type !== ":") ?? [];
}

export function bodyOf({ definitions }: PythonFacts, name: string): Node | undefined {
  return definitions.findLast((definition) => definition.name.text === name)?.node.child("Body");
}

/** What an assignment or a bare expression works out. */
export function expressionOf(statement: Node): Node | undefined {
  const isPlain = statement.type === "AssignStatement" || statement.type === "ExpressionStatement";
  return isPlain ? statement.children.at(-1) : undefined;
}

export function calleeName(node: Node | undefined): string | undefined {
  return node?.type === "CallExpression" ? dottedName(node.children[0]) : undefined;
}

/** The function that a statement hands over to, as in `next_block(container=container)`. */
export function handedTo(statement: Node): string | undefined {
  const name = statement.type === "ExpressionStatement" ? calleeName(expressionOf(statement)) : undefined;
  return name?.includes(".") ? undefined : name;
}

/** An argument of a call, or an entry of a dictionary. */
export interface Entry {
  first: Node;
  value: Node;
  /** The value's own node may be only the start of an odd expression. */
  last: Node;
}

/** By parameter name or key. What is unpacked or computed stands under `*`. */
export function entriesOf(node: Node): Map<string, Entry> {
  const isCall = node.type === "CallExpression";
  const parameters = PARAMETERS.get(calleeName(node)?.replace(/^phantom\./, "") ?? "");
  const items = itemsOf((isCall && node.child("ArgList")) || node) as [Node, ...Node[]][];
  return new Map(
    items.map((item, at) => {
      const [first, mark, value = first] = item;
      const named = isCall ? mark?.text === "=" && first.text : mark?.type === ":" && stringValue(first);
      const key = isCall && !mark ? (parameters?.[at] ?? String(at)) : named || "*";
      return [key, { first, value, last: item.at(-1) as Node }];
    }),
  );
}

function callKey(node: Node | undefined): string | undefined {
  const name = calleeName(node);
  const stored = node && name?.startsWith("phantom.save_") ? stringValue(entriesOf(node).get("key")?.value) : undefined;
  return name && `${name}(${stored ?? ""})`;
}

/** What makes it the same statement although its values differ: what it assigns, calls, tests or loops over. */
export function keyOf(statement: Node): string {
  const { type, children } = statement;
  if (type === "AssignStatement") return children.slice(0, -1).map(spellingOf).join(" ");
  if (type === "ForStatement") return `for ${spellingOf(statement.child("in")?.next ?? statement)}`;
  if (type !== "IfStatement") return callKey(expressionOf(statement)) ?? type;
  const test = children[1] as Node;
  return `if ${descendantsOf(test).map(calleeName).find(Boolean) ?? spellingOf(test)}`;
}

/**
 * Gives the statements of a hand-written body that stand for a generated one, at any depth. `siblings` are the generated
 * statements of the same body: what lies inside one of those belongs to it.
 */
export function counterpartsIn(body: Node, siblings: Node[]): (generated: Node) => Node[] {
  const keys = new Set(siblings.map(keyOf));
  const byKey = new Map<string | undefined, Node[]>();
  const isStatement = (node: Node) => node.type.endsWith("Statement");
  for (const node of descendantsOf(body, (inner) => !isStatement(inner) || !keys.has(keyOf(inner)))) {
    if (!isStatement(node) || (node.type === "ReturnStatement" && node.parent !== body)) continue;
    for (const key of new Set([keyOf(node), callKey(expressionOf(node))])) {
      if (!byKey.get(key)?.push(node)) byKey.set(key, [node]);
    }
  }
  // Nothing reads the id of a child's run, so people drop the assignment.
  const isRun = (generated: Node) => calleeName(expressionOf(generated)) === "phantom.playbook";
  return (generated) => byKey.get(isRun(generated) ? callKey(expressionOf(generated)) : keyOf(generated)) ?? [];
}

/** The variables that some code binds, wherever it does. */
export function boundNames({ names, imports }: PythonFacts): Set<string> {
  const binds = ({ parent, from }: Node) => {
    const before = (type: string) => from < (parent?.children.findLast((child) => child.type === type)?.from ?? -1);
    const previous = parent?.children.find(({ next }) => next?.from === from);
    if (parent?.type === "ParamList") return previous?.text !== "=";
    if (parent?.type === "AssignStatement" || parent?.type === "NamedExpression") return before("AssignOp");
    return previous?.type === "as" || (from > (parent?.child("for")?.from ?? from) && before("in"));
  };
  const mayBind = ({ parent }: Node) => !/^(ArgList|(Array|Dictionary|Member)Expression)$/.test(parent?.type ?? "");
  return new Set([
    ...names.flatMap(({ name, node }) => (mayBind(node) && binds(node) ? name : [])),
    ...imports.map(({ alias, member, module }) => alias ?? member ?? module),
  ]);
}

/** Where the code names something that it does not bind itself, such as a block's function. */
export function outerNames(facts: PythonFacts, bound = boundNames(facts)): Node[] {
  const called = facts.calls.flatMap(({ callee, keywords }) => [
    callee,
    keywords.get("callback"),
    keywords.get("dispatch_callback"),
  ]);
  const asFunction = new Set(called);
  return facts.names.flatMap(({ name, node }) => (asFunction.has(node) || !bound.has(name) ? node : []));
}
