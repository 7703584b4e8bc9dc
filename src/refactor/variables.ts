// The editor names its variables by position, so a change to a block can give a name another meaning. Custom code must follow.
import { boundNames, calleeName, entriesOf, spellingOf } from "../analysis/statements.ts";
import { USER_CODE_START } from "../compile/function-text.ts";
import { readPython } from "../languages/python/read.ts";
import { rewritten } from "../languages/python/rewrite.ts";
import { stringValue } from "../languages/python/strings.ts";
import { elementsOf } from "../languages/python/tree.ts";

/** `rows` and `row` hold several datapaths side by side; the others hold one thing. */
interface Variable {
  name: string;
  kind: "rows" | "row" | "input" | "output";
  holds: string[];
}

const COLUMN = /^\[item\[(\d+)\] for item in (\w+)\]$/;
const CELL = /^(\w+)\[0\]\[(\d+)\]$/;
const FETCH = /^(container\.get|phantom\.get_format_data|json\.loads)\(/;

/** What a generated function hands to its custom code, in order. */
export function variablesOf(drawn: string): Variable[] {
  const variables = new Map<string, Variable>();
  const add = (name: string, kind: Variable["kind"], ...holds: string[]) => variables.set(name, { name, kind, holds });
  for (const { name, node, value } of readPython(drawn.split(USER_CODE_START, 1)[0] as string).names) {
    if (node.parent?.type === "ForStatement" && node.next?.type === "in")
      add(name, "row", ...(variables.get(node.next.next?.text ?? "")?.holds ?? []));
    if (!value) continue;
    const [cut, cell] = [COLUMN.exec(value.text), CELL.exec(value.text)];
    const column = variables.get(cut?.[2] ?? cell?.[1] ?? "")?.holds[Number(cut?.[1] ?? cell?.[2])];
    if (calleeName(value) === "phantom.collect2")
      add(name, "rows", ...elementsOf(entriesOf(value).get("datapath")?.value).map((one) => stringValue(one) ?? ""));
    else if (column !== undefined) add(name, "input", column);
    else if (FETCH.test(value.text) || name.startsWith("input_parameter_")) add(name, "input", spellingOf(value));
    else if (name.endsWith("_formatted_string")) add(name, "input", name);
    else if (value.type === "None" && name.includes("__")) add(name, "output", name);
  }
  return [...variables.values()];
}

export interface VariableChanges {
  /** The new name of each variable that is still there, or that one other has replaced. */
  renamed: Map<string, string>;
  /** Those that now hold what replaced their datapath. */
  replaced: Set<string>;
  /** Those that nothing stands for any more, and rows whose columns moved. */
  lost: Set<string>;
}

export function variableChanges(old: string, now: string): VariableChanges {
  const [before, after] = [variablesOf(old), variablesOf(now)];
  const changes: VariableChanges = { renamed: new Map(), replaced: new Set(), lost: new Set() };
  const overlap = (a: Variable) => (b: Variable) => a.kind === b.kind && a.holds.some((one) => b.holds.includes(one));
  const gone = before.filter((variable) => !after.some(overlap(variable)));
  const fresh = after.filter((variable) => !before.some(overlap(variable)));
  const [known, kept] = [before, after].map((list) => new Set(list.flatMap(({ holds }) => holds))) as [
    Set<string>,
    Set<string>,
  ];
  for (const variable of before) {
    const { name, kind, holds } = variable;
    const ofKind = (list: Variable[]) => list.filter((other) => other.kind === kind);
    const isOneForOne = ofKind(gone).length === ofKind(fresh).length;
    const heirs = after.filter(overlap(variable));
    if (heirs.length === 0 && isOneForOne) heirs.push(ofKind(fresh)[ofKind(gone).indexOf(variable)] as Variable);
    const heir = heirs.find((other) => other.name === name) ?? heirs[0];
    const hasMoved = (held: string, at: number) =>
      heir?.holds[at] !== held && (kept.has(held) || known.has(heir?.holds[at] ?? held));
    if (!heir || holds.some(hasMoved)) {
      // Code that still sets an output which is gone does no harm.
      if (kind !== "output") changes.lost.add(name);
    } else if (kind !== "output" && holds.some((held, at) => heir.holds[at] !== held)) changes.replaced.add(name);
    if (heir && heir.name !== name) changes.renamed.set(name, heir.name);
  }
  return changes;
}

/** For two functions that differ only in how they spell the same things, as after a rename. */
export function variablesByPlace(old: string, now: string): Map<string, string> {
  if (old === now) return new Map();
  const later = variablesOf(now);
  return new Map(
    variablesOf(old).flatMap(({ name }, at) => (later[at] && later[at].name !== name ? [[name, later[at].name]] : [])),
  );
}

export function usesOf(code: string, name: string): number {
  return readPython(code, code.includes(name)).names.filter((one) => one.name === name).length;
}

/** A new name that the code already has for something of its own. */
export function clashIn(code: string, names: ReadonlyMap<string, string>): string | undefined {
  const isTaken = (name: string) => !names.has(name) && boundNames(readPython(code, code.includes(name))).has(name);
  return [...names].find(([old, now]) => isTaken(now) && usesOf(code, old) > 0)?.[1];
}

export function withVariables(code: string, names: ReadonlyMap<string, string>): string {
  const facts = readPython(
    code,
    [...names.keys()].some((name) => code.includes(name)),
  );
  // A format block's text is read into a variable of the block's own name, which the function may call too.
  const callees = new Set(facts.calls.flatMap(({ callee, keywords }) => [callee, keywords.get("callback")]));
  return rewritten(
    code,
    facts.names.flatMap(({ name, node }) =>
      names.has(name) && !callees.has(node) ? { from: node.from, to: node.to, text: names.get(name) as string } : [],
    ),
  );
}
