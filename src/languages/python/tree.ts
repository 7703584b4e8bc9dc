// Python as a tree with ranges. The parser recovers from errors, so ruff alone says whether code is valid.
import { parser } from "@lezer/python";

/** `type` is a name of @lezer/python's grammar: `CallExpression`, say, or a keyword or mark as it is written. */
export class Node {
  /** Without comments. */
  readonly children: Node[] = [];
  /** The sibling after it. */
  next?: Node;

  constructor(
    readonly type: string,
    readonly from: number,
    readonly to: number,
    readonly parent: Node | undefined,
    private readonly source: string,
  ) {}

  get text(): string {
    return this.source.slice(this.from, this.to);
  }

  /** What stands before it on its line. */
  get lead(): string {
    return this.source.slice(this.from === 0 ? 0 : this.source.lastIndexOf("\n", this.from - 1) + 1, this.from);
  }

  child(type: string): Node | undefined {
    return this.children.find((child) => child.type === type);
  }
}

export const ERROR = "⚠";

/** Every node in the order of the text, the root first. Code may start indented, as a block's custom code does. */
export function parsePython(code: string): [root: Node, ...descendants: Node[]] {
  try {
    return nodesOf(code);
  } catch (error) {
    // The library builds a broken tree from some chains of thousands of calls, which Python cannot compile either.
    if (!(error instanceof TypeError)) throw error;
    const root = new Node("Script", 0, code.length, undefined, code);
    root.children.push(new Node(ERROR, 0, code.length, root, code));
    return [root, ...root.children];
  }
}

function nodesOf(code: string): [root: Node, ...descendants: Node[]] {
  const nodes: Node[] = [];
  let open: Node | undefined;
  parser.parse(code).iterate({
    enter({ name, from, to }) {
      const node = new Node(name, from, to, open, code);
      nodes.push(node);
      if (name === "Comment") return false;
      const previous = open?.children.at(-1);
      if (previous) previous.next = node;
      open?.children.push(node);
      open = node;
    },
    leave() {
      open = open?.parent;
    },
  });
  return nodes as [Node, ...Node[]];
}

/** The nodes that hold one, nearest first. */
export function ancestorsOf({ parent }: Node): Node[] {
  const ancestors: Node[] = [];
  for (let node = parent; node; node = node.parent) ancestors.push(node);
  return ancestors;
}

/** Code that tries one shape and falls back on the other has a handler for that very error. */
export function isTried(node: Node): boolean {
  return ancestorsOf(node).some(
    ({ type, text }) => type === "TryStatement" && /except.*(Attribute|Type)Error/.test(text),
  );
}

/** Of an expression with two sides. For `is not` and `not in` it is the first word. */
export function operatorOf({ type, children }: Node): string | undefined {
  return type === "BinaryExpression" ? children[1]?.text : undefined;
}

const BRACKETS = new Set("()[]{}");

/** What stands between the commas of a list, dictionary, or list of arguments or parameters. */
export function itemsOf({ children }: Node): Node[][] {
  const items: Node[][] = [[]];
  for (const child of children) {
    if (child.type === ",") items.push([]);
    else if (!BRACKETS.has(child.type)) items.at(-1)?.push(child);
  }
  return items.filter((item) => item.length > 0);
}

/** The elements of a list or tuple that is written out. */
export function elementsOf(node: Node | undefined): Node[] {
  const isList = node?.type === "ArrayExpression" || node?.type === "TupleExpression";
  return isList ? itemsOf(node).flatMap((item) => (item.length === 1 ? item : [])) : [];
}

/** `a.b.c`, for an expression that is only that. */
export function dottedName(node: Node | undefined): string | undefined {
  let attributes = "";
  let owner = node;
  for (; owner?.type === "MemberExpression"; owner = owner.children[0]) {
    const attribute = owner.child("PropertyName");
    if (!attribute) return undefined;
    attributes = `.${attribute.text}${attributes}`;
  }
  return owner?.type === "VariableName" ? owner.text + attributes : undefined;
}
