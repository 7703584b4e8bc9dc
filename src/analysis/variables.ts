// What the variables of some Python are given, and where they are read. Only the statements that name one are parsed.
import { type LogicalLine, logicalLines, standingAlone } from "../languages/python/logical-lines.ts";
import { callOf, readPython } from "../languages/python/read.ts";
import { itemsOf, type Node } from "../languages/python/tree.ts";

/** `source` is which of the texts holds it, and `owner` the top-level function around it. */
export type Statement = LogicalLine & { source: number; owner: string; scope: string };

/** A node whose offsets count from the start of its statement. */
export interface Spot {
  node: Node;
  statement: Statement;
}

export interface Variable {
  /** What it is set to, loops over or has added to it. */
  values: Spot[];
  /** It also gets values that are not written out, as a parameter does. */
  isOpen: boolean;
  reads: Spot[];
}

interface Effect {
  /** It makes the variable a local one. */
  binds: boolean;
  /** Undefined if they are not written out. */
  values?: Node[];
  /** The value also goes somewhere else. */
  isRead?: boolean;
}

export function statementsIn(code: string, source: number): Statement[] {
  let owner = "";
  // A block's custom code starts inside its function.
  let scope = String(source);
  return logicalLines(code).map(({ from, text, isIndented }) => {
    if (!isIndented) {
      owner = /^(?:def|class)\s+(\w+)/.exec(text)?.[1] ?? "";
      scope = owner && `${source} ${owner}`;
    }
    return { from, text, isIndented, source, owner, scope };
  });
}

export class Variables {
  private byScope?: Map<string, Statement[]>;
  private readonly spots = new Map<string, Spot[]>();
  private readonly known = new Map<string, Variable>();

  constructor(private readonly statements: Statement[]) {}

  /** That of the same function or, if it binds none, that of the file. */
  of(name: string, { scope }: Statement): Variable {
    const home = this.isLocal(name, scope) ? scope : "";
    const key = `${home}:${name}`;
    const known = this.known.get(key);
    if (known) return known;
    const scopes = home ? [home] : [...this.scopes().keys()].filter((one) => !this.isLocal(name, one));
    const variable = variableAt(scopes.flatMap((one) => this.spotsOf(name, one)));
    this.known.set(key, variable);
    return variable;
  }

  private isLocal(name: string, scope: string): boolean {
    const nodes = scope ? this.spotsOf(name, scope).map(({ node }) => node) : [];
    return nodes.some((node) => effectOf(node)?.binds) && !nodes.some(({ parent }) => parent?.child("global"));
  }

  private spotsOf(name: string, scope: string): Spot[] {
    const key = `${scope}:${name}`;
    const spots =
      this.spots.get(key) ??
      (this.scopes().get(scope) ?? []).flatMap((statement) =>
        (statement.text.includes(name) ? readPython(standingAlone(statement)).names : []).flatMap((one) =>
          one.name === name ? { node: one.node, statement } : [],
        ),
      );
    this.spots.set(key, spots);
    return spots;
  }

  private scopes(): Map<string, Statement[]> {
    if (this.byScope) return this.byScope;
    this.byScope = new Map();
    for (const statement of this.statements)
      if (!this.byScope.get(statement.scope)?.push(statement)) this.byScope.set(statement.scope, [statement]);
    return this.byScope;
  }
}

export const isCollection = ({ type }: Node) => /^(Array|Tuple|Set)(Comprehension)?Expression$/.test(type);

function variableAt(spots: Spot[]): Variable {
  const variable: Variable = { values: [], isOpen: false, reads: [] };
  const isList = spots.some(({ node }) => node.next?.type !== "in" && effectOf(node)?.values?.some(isCollection));
  for (const { node, statement } of spots) {
    // To a text, `+=` adds a part of a name and not another name.
    const effect = node.next?.type === "UpdateOp" && !isList ? { binds: true, isRead: true } : effectOf(node);
    if (!effect || effect.isRead) variable.reads.push({ node, statement });
    if (effect && (!effect.values || effect.values.some(({ text }) => text === node.text))) variable.isOpen = true;
    else for (const value of effect?.values ?? []) variable.values.push({ node: value, statement });
  }
  variable.isOpen ||= !spots.some(({ node }) => effectOf(node)?.binds);
  return variable;
}

/** What one use of a variable puts into it. Undefined if it only reads it. */
export function effectOf(node: Node): Effect | undefined {
  const { parent, next } = node;
  if (!parent) return undefined;
  if (parent.type === "AssignStatement") return assignedTo(node, parent);
  if (parent.type === "ScopeStatement") return { binds: false, values: [] };
  if (next?.type === "UpdateOp") return { binds: true, values: parent.children.slice(-1) };
  if (next?.text === ":=") return { binds: true, values: next.next && [next.next], isRead: true };
  if (next?.type === "." && parent.parent?.type === "CallExpression")
    return /^(append|extend|insert|add)$/.test(next.next?.text ?? "")
      ? { binds: false, values: callOf(parent.parent).positional.slice(-1) }
      : undefined;
  const before = parent.children.slice(0, parent.children.indexOf(node));
  const previous = before.at(-1)?.type;
  if (parent.type === "ParamList") return previous === "AssignOp" ? undefined : { binds: true };
  if (previous === "as") return { binds: true };
  if (before.findLast(({ type }) => type === "for" || type === "in")?.type !== "for") return undefined;
  const rows = previous === "for" && next?.type === "in" ? next.next : undefined;
  return { binds: true, values: rows && rows.next?.type !== "," ? [rows] : undefined };
}

function assignedTo(node: Node, statement: Node): Effect | undefined {
  const sides: Node[][] = [[]];
  for (const child of itemsOf(statement).flat()) {
    if (child.type === "AssignOp") sides.push([]);
    else if (child.type !== "TypeDef") sides.at(-1)?.push(child);
  }
  const values = sides.length > 1 ? (sides.pop() as Node[]) : [];
  const targets = sides.find((side) => side.includes(node));
  if (!targets) return undefined;
  const own = targets.length === values.length ? [values[targets.indexOf(node)] as Node] : undefined;
  return { binds: true, values: targets.length === 1 ? values : own, isRead: sides.length > 1 };
}
