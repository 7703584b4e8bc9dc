// A playbook or custom function, as far as running it needs.
import { splitAtFunctions } from "../languages/python/outline.ts";
import { blockNameIn, FUNCTION_ROLES, type FunctionRole } from "../playbook/generated-names.ts";
import type { Graph } from "../playbook/graph.ts";

export interface BlockFunction {
  block: string;
  role: FunctionRole;
  /** Known only from a graph. */
  type?: string;
  /** The number of a decision's last branch, if that is an `else`. */
  elseBranch?: number;
  /** An action that was never given parameters, as against one whose data left it none. */
  takesNoParameters?: true;
}

/** The part of a program that is plain data, and so can go to the confined process. */
export interface Code {
  kind: "playbook" | "function";
  name: string;
  /** The `.py`, as messages show it. */
  file: string;
  python: string;
  /** By the name of the Python function. Helpers that belong to no block are absent. */
  functions: Record<string, BlockFunction>;
}

export interface Program extends Code {
  /** The names of the inputs and outputs that its JSON declares. */
  ports?: { inputs: string[]; outputs: string[] };
  /** What a call from this program means by `repository/name`. The same file must give the same object. */
  callee(kind: Code["kind"], reference: string): Program | undefined;
}

const BLOCK_SIGNATURE = /^(@phantom\.playbook_block\b|def \w+\(\s*action\b[^,]*,\s*success\b)/m;
const ELSE_BRANCH = /^ {4}# (?:check|call connected blocks) for 'else' condition (\d+)/m;

/** The Python decides which functions are blocks, so classic and taken-over code need no graph. */
export function blockFunctionsOf(python: string, graph?: Graph): Code["functions"] {
  const pieces = splitAtFunctions(`\n${python}`, () => true).filter(
    ({ name, text }) =>
      name === "on_start" || name === "on_finish" || graph?.ownerOf(name) || BLOCK_SIGNATURE.test(text),
  );
  const names = new Set(pieces.map(({ name }) => name));
  return Object.fromEntries(
    pieces.map(({ name, text }) => {
      const found = ownerInGraph(name, graph) ?? ownerByName(name, names);
      const elseBranch = ELSE_BRANCH.exec(text)?.[1];
      return [name, elseBranch ? { ...found, elseBranch: Number(elseBranch) } : found];
    }),
  );
}

function ownerInGraph(name: string, graph: Graph | undefined): BlockFunction | undefined {
  const owner = graph?.ownerOf(name);
  if (!owner) return undefined;
  const { block, role } = owner;
  const isBare = block.type === "action" && Object.keys(block.data.parameters ?? {}).length === 0;
  return { block: blockNameIn(role, name) ?? name, role, type: block.type, ...(isBare && { takesNoParameters: true }) };
}

function ownerByName(name: string, names: Set<string>): BlockFunction {
  const role = FUNCTION_ROLES.find((role) => role !== "block" && names.has(blockNameIn(role, name) ?? "")) ?? "block";
  return { block: blockNameIn(role, name) ?? name, role };
}
