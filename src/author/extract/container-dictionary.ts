// Each block hands the next the same `container` dictionary, so code can pass things on in it. A child gets one of its own.
import { isIdle } from "../../analysis/idle-uses.ts";
import { effectOf, isCollection } from "../../analysis/variables.ts";
import { callOf, type PythonFacts, readPython } from "../../languages/python/read.ts";
import { stringValue } from "../../languages/python/strings.ts";
import { ancestorsOf, type Node, operatorOf } from "../../languages/python/tree.ts";

/** Stands for a key that is not written out, and for all of them. */
export const ANY_KEY = "*";

export interface DictionaryUses {
  changed: Set<string>;
  read: Set<string>;
}

/** What an expression has of the dictionary. */
interface Hold {
  /** The entry that it is, or is part of. Undefined for the dictionary itself. */
  key?: string;
  /** How many lists or copies of the code's own lie around it. */
  wraps: number;
}

const CHANGES =
  /^(update|pop|popitem|setdefault|clear|append|extend|insert|remove|sort|reverse|shuffle|(__)?(setitem|delitem|ior|iadd|init)(__)?)$/;
const TAKES_KEY = /^(get|pop|setdefault|__(get|set|del)item__)$/;
const COPIES = /^(dict|list|tuple|sorted|reversed|enumerate|zip|copy\.copy)$/;
const HOLDS_MORE = /^(tags|data|custom_fields)$/;
/** The editor writes this after a block that changed the case. A child starts with the same fresh copy. */
const REFRESH = /^container = phantom\.get_container\(container(\.get\(|\[)["']id["']/;
const MAX_WRAPS = 3;

/** `python` is a block's whole function. `isBlock` tells the functions that only hand over to another block. */
export function dictionaryUsesIn(
  python: string,
  globalCode: string,
  isBlock: (name: string) => boolean,
): DictionaryUses {
  const uses: DictionaryUses = { changed: new Set(), read: new Set() };
  const codes = [readPython(python), readPython(globalCode)];
  const seen = new Map<Node, Set<string>>();
  const read = ({ key = ANY_KEY }: Hold) => void uses.read.add(key);
  const change = ({ key = ANY_KEY }: Hold) => void uses.changed.add(key);
  const inner = (hold: Hold, key?: Node): Hold =>
    hold.wraps > 0 ? { ...hold, wraps: hold.wraps - 1 } : { key: hold.key ?? stringValue(key) ?? ANY_KEY, wraps: 0 };
  const copyOf = (hold: Hold): Hold => ({
    key: hold.key ?? (hold.wraps ? undefined : ANY_KEY),
    wraps: hold.wraps || 1,
  });

  const followVariable = (variable: Node, hold: Hold): void => {
    const holders = ancestorsOf(variable);
    const scope = holders.find(({ type }) => type === "FunctionDefinition") ?? holders.at(-1);
    for (const { name, node } of codes.flatMap(({ names }) => names))
      if (name === variable.text && scope && ancestorsOf(node).includes(scope)) follow(node, hold);
  };

  const followCall = (call: Node, argument: Node, hold: Hold): void => {
    const { name, positional, keywords } = callOf(call);
    const isWhole = hold.key === undefined && hold.wraps === 0;
    // The API takes the case by its id.
    if (isWhole && (name.startsWith("phantom.") || isBlock(name))) {
      uses.read.add("id");
      return;
    }
    read(hold);
    const helper = helperNamed(name, codes);
    const keyword = [...keywords].find(([, value]) => value === argument)?.[0];
    const parameter = helper?.parameters.find((one, at) => (keyword ? one === keyword : positional[at] === argument));
    const variable = helper?.node.child("ParamList")?.children.find(({ text }) => text === parameter);
    if (variable) followVariable(variable, hold);
    // As in `dict.update(container, ...)`, and a function whose code is not here.
    const isUnbound = /^(dict|list|operator|random)\.|^\w+$/.test(name) && CHANGES.test(name.replace(/.*\./, ""));
    if (isUnbound ? positional[0] === argument : isWhole && !variable && !isBuiltIn(name)) change(hold);
    const holder = /\.(append|extend|insert|update)$/.test(name) ? call.children[0]?.children[0] : undefined;
    if (holder?.type === "VariableName") followVariable(holder, { ...hold, wraps: hold.wraps + 1 });
    if (COPIES.test(name)) follow(call, copyOf(hold));
    else if (helper) follow(call, hold);
  };

  const follow = (node: Node, hold: Hold): void => {
    const { parent, next } = node;
    const known = seen.get(node) ?? new Set();
    seen.set(node, known);
    if (!parent || hold.wraps > MAX_WRAPS || known.size === known.add(`${hold.wraps} ${hold.key}`).size) return;
    const method = next?.type === "." && parent.parent?.type === "CallExpression" ? next.next?.text : undefined;
    if (next?.type === "Subscript") {
      const item = inner(hold, next.children[1]);
      if (!isTarget(parent)) follow(parent, item);
      else if (hold.wraps === 0) change(item);
    } else if (method) {
      const call = parent.parent as Node;
      const item = inner(hold, TAKES_KEY.test(method) ? callOf(call).positional[0] : undefined);
      if (CHANGES.test(method) && hold.wraps === 0) change(item);
      if (TAKES_KEY.test(method)) follow(call, item);
      else if (/^(copy|values|items)$/.test(method)) follow(call, copyOf(hold));
      else read(hold);
    } else if (next?.type === "." && CHANGES.test(next.next?.text ?? "")) change(hold);
    else if (isTarget(node) || parent.type === "ParamList") {
      const isInPlace = next?.type === "UpdateOp" && hold.wraps === 0;
      const isList = hold.key === undefined || HOLDS_MORE.test(hold.key) || parent.children.some(isCollection);
      const isReplaced = node.text === "container" && parent.type !== "ParamList" && !REFRESH.test(parent.text);
      if ((isInPlace && isList) || (isReplaced && ancestorsOf(node).at(-1) === codes[0]?.nodes[0])) change(hold);
    } else if (parent.type === "ArgList") followCall(parent.parent as Node, node, hold);
    else if (/^(Parenthesized|Conditional)Expression$/.test(parent.type) || /^(or|and)$/.test(operatorOf(parent) ?? ""))
      follow(parent, hold);
    else {
      const isSearched = parent.type === "BinaryExpression" && parent.child("in") && !next;
      if (!isIdle(node) || hold.key) read(isSearched ? inner(hold, parent.children[0]) : hold);
      const isLoop = parent.children.some((one) => one.type === "in" && one.next === node) && !isSearched;
      for (const target of parent.children.filter((one) => one.type === "VariableName" && effectOf(one)?.binds))
        if (target !== node) followVariable(target, isLoop ? inner(hold) : hold);
      if (!isLoop && (isCollection(parent) || parent.type === "DictionaryExpression"))
        follow(parent, { ...hold, wraps: hold.wraps + 1 });
    }
  };

  for (const { name, node } of codes[0]?.names ?? []) if (name === "container") follow(node, { wraps: 0 });
  return uses;
}

const helperNamed = (name: string, codes: PythonFacts[]) =>
  codes.flatMap(({ definitions }) => definitions).find((one) => one.name.text === name);

/** A method or a library's function, such as `json.dumps`, is taken to only read what it is given. */
const isBuiltIn = (name: string) =>
  !/^\w+$/.test(name) || COPIES.test(name) || /^(str|repr|len|print|type|isinstance|bool|set|deepcopy)$/.test(name);

/** It is assigned to or deleted, by itself or among others. */
function isTarget(node: Node): boolean {
  const { parent } = node;
  if (parent && /^(Tuple|Array|Parenthesized)Expression$/.test(parent.type)) return isTarget(parent);
  return parent?.type === "DeleteStatement" || effectOf(node)?.binds === true;
}
