// The names of inputs and outputs, where Python writes them as the keys of dictionaries.
import { isIdle } from "../analysis/idle-uses.ts";
import { calleeName, descendantsOf } from "../analysis/statements.ts";
import { effectOf } from "../analysis/variables.ts";
import { isPythonName } from "../languages/python/names.ts";
import { callOf, type PythonFacts } from "../languages/python/read.ts";
import type { Replacement } from "../languages/python/rewrite.ts";
import { stringValue } from "../languages/python/strings.ts";
import { ancestorsOf, itemsOf, type Node, operatorOf } from "../languages/python/tree.ts";
import { InputError } from "../platform/errors.ts";
import { shorten } from "../platform/text.ts";
import { withText } from "./mentioned-names.ts";

export interface Keys {
  /** Each is a string, or a keyword as in `dict(url=...)`. */
  written: Node[];
  read: Node[];
  /** What may bring keys that are not written out. */
  unknown: Node[];
  /** Where a variable hands its dictionaries, keys and all, to something else. */
  otherUses: Node[];
}

const TAKES_KEY = /^(get|pop|setdefault)$/;
const IGNORES_KEYS = /^(clear|reverse|values)$/;
const COPIES = /^(dict|list|tuple|(copy\.)?(deep)?copy)$/;
const ONLY_ARRANGES = /^(list|tuple|dict|sorted|(frozen)?set)$|\.(items|values)$/;

const isKeyword = ({ parent, next }: Node) => parent?.type === "ArgList" && next?.text === "=";

export function keyName(key: Node): string | undefined {
  return isKeyword(key) ? key.text : stringValue(key);
}

export function withKey(key: Node, name: string): Replacement {
  if (!isKeyword(key)) return withText(key, name);
  if (isPythonName(name)) return { from: key.from, to: key.to, text: name };
  throw new InputError(
    `its code writes \`${key.text}=\` as a keyword, which "${name}" cannot be. Write that key in quotes, or choose another name.`,
  );
}

/** The top-level function around a node. A block's custom code has none, and is one scope. */
export function scopeOf(node: Node): Node {
  const ancestors = ancestorsOf(node);
  return ancestors.find(({ type, lead }) => type === "FunctionDefinition" && lead === "") ?? ancestors.at(-1) ?? node;
}

/** The keys of the dictionaries that some expressions or variables of one scope stand for, by themselves or in lists. */
export function keysOf(starts: (Node | string)[], scope: Node, { names }: PythonFacts): Keys {
  const keys: Keys = { written: [], read: [], unknown: [], otherUses: [] };
  const inScope = names.flatMap(({ node }) => (scopeOf(node) === scope ? node : []));
  const usesOf = (variable: string) =>
    inScope.filter((node) => variable.startsWith(node.text) && variableOf(node) === variable);
  const pending = new Set(starts);
  const isFollowed = (node: Node | undefined) => node?.type === "VariableName" && pending.has(variableOf(node));
  const follow = (nodes: (Node | undefined)[]) => {
    for (const node of nodes) if (node) pending.add(node);
  };
  const addKey = (key: Node, list: Node[]) => (keyName(key) === undefined ? keys.unknown : list).push(key);
  const readItems = (holder: Node) => {
    for (const item of itemsOf(holder) as [Node, ...Node[]][]) {
      const [first, mark] = item;
      if (mark?.type === ":" || isKeyword(first)) addKey(first, keys.written);
      else follow([/^\*+$/.test(first.type) ? mark : first]);
    }
  };

  /** Each use that reads the whole of a variable, with the expression that has its value. */
  const handed = new Map<Node, Node>();
  const readUse = (node: Node, use: Node): void => {
    const { parent, next } = node as Node & { parent: Node };
    const effect = effectOf(node);
    const method = next?.type === "." && parent.parent?.type === "CallExpression" ? next.next?.text : undefined;
    const target = receiverOf(node);
    if (effect) {
      if (effect.values) follow(effect.values);
      else keys.unknown.push(node);
      if (effect.isRead) handed.set(use, use);
    } else if (next?.type === "Subscript") {
      const key = next.children[1] as Node;
      if (stringValue(key) !== undefined) addKey(key, parent.next?.type === "AssignOp" ? keys.written : keys.read);
      else if (/^-?\d*(:|$)/.test(next.text.slice(1, -1))) readUse(parent, use);
      else {
        // It may be a key or an index, so what comes of it is not known to be a dictionary.
        keys.unknown.push(parent);
        readUse(parent, use);
        handed.delete(use);
      }
    } else if (method === "update") readItems(parent.parent?.child("ArgList") as Node);
    else if (method && TAKES_KEY.test(method)) {
      const [key] = callOf(parent.parent as Node).positional;
      if (key) addKey(key, method === "setdefault" ? keys.written : keys.read);
    } else if (method) {
      if (!IGNORES_KEYS.test(method)) handed.set(use, parent.parent as Node);
    } else if (parent.type === "BinaryExpression" && parent.child("in") && !next)
      addKey(parent.children[0] as Node, keys.read);
    else if (target) follow([target]);
    else handed.set(use, node);
  };

  const readValue = (value: Node): void => {
    const { type, children } = value;
    const [first, second] = children;
    const variable = type === "VariableName" ? variableOf(value) : undefined;
    const isKnown = variable && usesOf(variable).some((node) => effectOf(node)?.binds);
    if (variable) pending.add(variable);
    if (isKnown || type === "None") return;
    if (/^(Dictionary|Array|Tuple)Expression$/.test(type)) readItems(value);
    else if (type === "ArrayComprehensionExpression" || type === "ParenthesizedExpression") follow([second]);
    else if (type === "ConditionalExpression" || /^(or|\+|\|)$/.test(operatorOf(value) ?? ""))
      follow([first, children.at(-1)]);
    else if (COPIES.test(calleeName(value) ?? "")) readItems(second as Node);
    else if (calleeName(value)?.endsWith(".copy")) follow([first?.children[0]]);
    else if (second?.type === "Subscript" && /^\[[-\d:]+\]$/.test(second.text)) follow([first]);
    else keys.unknown.push(value);
  };

  for (const value of pending) {
    if (typeof value !== "string") readValue(value);
    else for (const node of usesOf(value)) readUse(node, node);
  }
  // Code that drops duplicates compares the dictionaries with each other, or takes them apart and puts them back.
  const staysInside = (use: Node) =>
    (use.parent?.child("in") && use.parent.children[0] === use && isFollowed(use.parent.children.at(-1))) ||
    ancestorsOf(use).some((outer) => keys.unknown.includes(outer) && onlyArranges(outer));
  for (const [use, value] of handed)
    if (!pending.has(use) && !isIdle(value) && !staysInside(use)) keys.otherUses.push(use);
  return keys;
}

/** Its name, and for the variable of a comprehension, which is that one's own, also where that is. */
function variableOf(node: Node): string {
  const home = ancestorsOf(node).find(
    ({ type, children }) =>
      type.includes("Comprehension") && children.some((one) => one.text === node.text && effectOf(one)?.binds),
  );
  return home ? `${node.text} ${home.from}` : node.text;
}

function onlyArranges(expression: Node): boolean {
  const calls = descendantsOf(expression).filter(({ type }) => type === "CallExpression");
  return calls.every(({ children }) => ONLY_ARRANGES.test(children[0]?.text ?? ""));
}

/** The variable that gets an expression, or each of its items: `x` in `x = rows` and in `for x in rows`. */
function receiverOf(node: Node): Node | undefined {
  const siblings = node.parent?.children ?? [];
  const target = siblings[siblings.indexOf(node) - 2];
  return target?.type === "VariableName" && effectOf(target)?.values?.includes(node) ? target : undefined;
}

/** A dictionary that is also sent somewhere else would get the new key there too, and with the old key the port gets nothing. */
export function assertUnshared({ otherUses }: Keys, isOld: (key: string) => boolean, code: PythonFacts): void {
  for (const use of otherUses) {
    const key = keysOf([use], scopeOf(use), code).written.find((one) => isOld(keyName(one) as string));
    if (!key) continue;
    const statement = ancestorsOf(use).find(({ type }) => type.endsWith("Statement")) ?? use;
    const [line = ""] = statement.text.split(/\r?\n/, 1);
    throw new InputError(
      `its code also uses the dictionary that holds "${keyName(key)}" in \`${shorten(line, 80)}\`, which would get the new key too. Give that use a dictionary of its own.`,
    );
  }
}

/** What a function's own `return` statements give. */
export function returnedBy(definition: Node): Node[] {
  const own = descendantsOf(definition, ({ type }) => type !== "FunctionDefinition");
  return own.flatMap(({ type, children }) => (type === "ReturnStatement" ? children.slice(1) : []));
}
