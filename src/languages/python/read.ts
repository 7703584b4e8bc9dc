// The one way to ask what some Python calls, defines, imports, names and quotes.
import { isStringNode, literalOf, type StringLiteral } from "./strings.ts";
import { dottedName, itemsOf, type Node, parsePython } from "./tree.ts";

export interface Call {
  node: Node;
  callee: Node;
  /** Such as `phantom.act`. Empty where the callee is any other expression. */
  name: string;
  positional: Node[];
  keywords: Map<string, Node>;
  /** It has `*` or `**` arguments, so it may pass more than these. */
  isUnpacked: boolean;
}

/** A `def` or `class`. */
export interface Definition {
  node: Node;
  name: Node;
  parameters: string[];
}

/** One module of an `import`, or one name of a `from` statement. */
export interface Import {
  node: Node;
  module: string;
  member?: string;
  alias?: string;
}

/** A use of a variable, or an assignment to it. */
export interface Name {
  node: Node;
  name: string;
  /** With the attributes that follow it, such as `ssl.wrap_socket`. */
  dotted: string;
  /** What `name = value` gives it. */
  value?: Node;
}

export interface PythonFacts {
  calls: Call[];
  definitions: Definition[];
  imports: Import[];
  names: Name[];
  strings: StringLiteral[];
  nodes: Node[];
}

const noFacts = (): PythonFacts => ({ calls: [], definitions: [], imports: [], names: [], strings: [], nodes: [] });
const NOTHING = noFacts();
/** Several rules ask about the few pieces of code in one playbook. */
const MAX_REMEMBERED = 32;
const remembered = new Map<string, PythonFacts>();

/**
 * Everything is in the order of the text. Parsing is the dearest step of a check, so callers pass a cheap test of whether
 * the text can matter to them at all; if it cannot, it is taken for empty.
 */
export function readPython(code: string, canMatter: RegExp | boolean = true): PythonFacts {
  if (!(canMatter instanceof RegExp ? canMatter.test(code) : canMatter)) return NOTHING;
  const facts = remembered.get(code) ?? factsOf(parsePython(code));
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  remembered.set(code, facts);
  return facts;
}

/** Whether code reads or assigns a variable. */
export function usesName(code: string, name: string): boolean {
  if (!code.includes(name)) return false;
  // A line that starts by assigning it is the usual case, and proof enough unless a string can span lines.
  const isPlainlyAssigned = new RegExp(`^[ \\t]*${name} += `, "m").test(code) && !/"""|'''|\\\n/.test(code);
  const outsideComments = new RegExp(`^(?![ \\t]*#[^{\\n]*$).*?(?<![\\w.])${name}\\b`, "m");
  return isPlainlyAssigned || readPython(code, outsideComments).names.some((one) => one.name === name);
}

function factsOf(nodes: Node[]): PythonFacts {
  const facts = { ...noFacts(), nodes };
  for (const node of nodes) {
    if (node.type === "CallExpression") facts.calls.push(callOf(node));
    else if (node.type === "ImportStatement") facts.imports.push(...importsOf(node));
    else if (isStringNode(node)) facts.strings.push(literalOf(node));
    else if (node.type === "VariableName") addName(node, facts);
  }
  return facts;
}

export function callOf(node: Node): Call {
  const callee = node.children[0] as Node;
  const call: Call = {
    node,
    callee,
    name: dottedName(callee) ?? "",
    positional: [],
    keywords: new Map(),
    isUnpacked: false,
  };
  const list = node.child("ArgList");
  for (const [first, second, third] of (list ? itemsOf(list) : []) as [Node, ...Node[]][]) {
    if (first.type === "*" || first.type === "**") call.isUnpacked = true;
    else if (second?.text === "=" && third) call.keywords.set(first.text, third);
    else call.positional.push(first);
  }
  return call;
}

function importsOf(node: Node): Import[] {
  const spelled = (parts: Node[]) => parts.map(({ text }) => text).join("");
  const items = itemsOf(node);
  const lead = items[0]?.splice(0, items[0].findIndex(({ type }) => type === "import") + 1) ?? [];
  const from = lead[0]?.type === "from" ? spelled(lead.slice(1, -1)) : undefined;
  return items.map((item) => {
    const alias = item.at(-2)?.type === "as" ? spelled(item.splice(-2).slice(1)) : undefined;
    return from === undefined
      ? { node, module: spelled(item), alias }
      : { node, module: from, member: spelled(item), alias };
  });
}

/** The grammar also calls the words of a definition, an import and a keyword argument variables. */
function addName(node: Node, { definitions, names }: PythonFacts): void {
  const parent = node.parent as Node;
  if (parent.type === "FunctionDefinition" || parent.type === "ClassDefinition") {
    const list = parent.child("ParamList");
    const parameters = (list ? itemsOf(list) : []).flatMap(
      (item) => item.find(({ type }) => type === "VariableName")?.text ?? [],
    );
    definitions.push({ node: parent, name: node, parameters });
    return;
  }
  const isAssigned = node.next?.text === "=";
  if (parent.type === "ImportStatement" || (isAssigned && parent.type === "ArgList")) return;
  let dotted = node.text;
  for (let owner = node; owner.next?.type === "." && owner.parent?.type === "MemberExpression"; owner = owner.parent)
    dotted += `.${owner.next.next?.text}`;
  const value = isAssigned && parent.type === "AssignStatement" ? parent.children.at(-1) : undefined;
  names.push({ node, name: node.text, dotted, value });
}
