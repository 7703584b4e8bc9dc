// The keys of the dictionaries that a function returns, by themselves or in lists.
import { callOf, type PythonFacts } from "../languages/python/read.ts";
import { stringValue } from "../languages/python/strings.ts";
import { ancestorsOf, itemsOf, type Node } from "../languages/python/tree.ts";
import { calleeName, descendantsOf } from "./statements.ts";

const ONLY_READS = /^(json\.dumps|phantom\.(debug|error)|len|str|print|isinstance)$/;
const REACHES_VARIABLES = ["exec", "eval", "locals", "vars"];
const ADDS = ["append", "extend", "update"];

/** Undefined unless every key is written out: data from elsewhere, or a computed key, may give any. */
export function returnedKeys(definition: Node, { names }: PythonFacts): Set<string> | undefined {
  if (names.some(({ name }) => REACHES_VARIABLES.includes(name))) return undefined;
  const keys = new Set<string>();
  const own = descendantsOf(definition, ({ type }) => type !== "FunctionDefinition");
  const pending = own.flatMap(({ type, children }) => (type === "ReturnStatement" ? children.slice(1) : []));
  const followed = new Set<string>();

  const addKey = (node: Node | undefined) => {
    const key = stringValue(node);
    return key !== undefined && Boolean(keys.add(key));
  };
  const follow = (...nodes: Node[]) => pending.push(...nodes) >= 0;
  const addArguments = (node: Node) => {
    const { positional, keywords, isUnpacked } = callOf(node);
    for (const key of keywords.keys()) keys.add(key);
    return !isUnpacked && follow(...positional);
  };

  /** Whether all that this use of a variable can put into it is known. */
  const readUse = (node: Node): boolean => {
    const { parent, next } = node as Node & { parent: Node };
    if (parent.type === "AssignStatement" || parent.type === "UpdateStatement")
      return parent.children.length === 3 && parent.children[0] === node && follow(parent.children[2] as Node);
    if (next?.type === "Subscript") {
      const key = next.children.length === 3 ? next.children[1] : undefined;
      const isItem = key?.type === "Number" || key?.type === "UnaryExpression";
      if (isItem) return readUse(parent);
      return parent.next?.type === "AssignOp" ? addKey(key) : stringValue(key) !== undefined;
    }
    if (parent.type === "MemberExpression" && parent.parent?.type === "CallExpression") {
      const method = next?.next?.text ?? "";
      if (method === "setdefault") return addKey(callOf(parent.parent).positional[0]);
      return ADDS.includes(method) ? addArguments(parent.parent) : ["get", "keys", "items"].includes(method);
    }
    if (parent.type === "ArgList") {
      const method = parent.parent?.children[0]?.child("PropertyName")?.text ?? "";
      return ONLY_READS.test(calleeName(parent.parent) ?? "") || method === "format" || ADDS.includes(method);
    }
    return /^((Return|If|Assert)Statement|(Unary|Binary)Expression|FormatReplacement)$/.test(parent.type);
  };

  const readValue = (node: Node): boolean => {
    const { type, text, children } = node;
    if (type === "None") return true;
    if (type === "DictionaryExpression") return itemsOf(node).every(([key, mark]) => mark?.type === ":" && addKey(key));
    if (type === "ArrayExpression") return itemsOf(node).every((item) => item.length === 1 && follow(...item));
    if (type === "ArrayComprehensionExpression" || type === "ParenthesizedExpression")
      return follow(children[1] as Node);
    if (type === "CallExpression") return ["dict", "list"].includes(calleeName(node) ?? "") && addArguments(node);
    if (type !== "VariableName") return false;
    if (followed.has(text)) return true;
    followed.add(text);
    const uses = names.filter(({ name }) => name === text);
    const isLocal = uses.some(({ value, node: use }) => value && ancestorsOf(use).includes(definition));
    return isLocal && uses.every(({ node: use }) => readUse(use));
  };

  for (const node of pending) if (!readValue(node)) return undefined;
  return keys;
}
