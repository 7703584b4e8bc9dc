// What a playbook sets going. The Python is what runs, so it is read as well as the graph.
import { type Import, type Name, type PythonFacts, readPython } from "../languages/python/read.ts";
import { stringValue } from "../languages/python/strings.ts";
import { ERROR, type Node } from "../languages/python/tree.ts";
import { calleeOf, isAction } from "../playbook/blocks.ts";
import { phantomCallsIn } from "../playbook/phantom/calls.ts";
import type { Playbook } from "../playbook/schema.ts";
import { depthFirst } from "../playbook/walks.ts";

export interface Calls {
  actions: Set<string>;
  /** The types that the graph claims for its actions, such as `contain`. */
  actionTypes: Set<string>;
  /** As `repo/name`, or a bare name for one in the caller's own repository. */
  playbooks: Set<string>;
  functions: Set<string>;
  /** The code starts something whose name is only known at run time. */
  computed: boolean;
}

const STARTERS = new Map<string, { parameter: string; list: "actions" | "playbooks" | "functions" }>([
  ["act", { parameter: "action", list: "actions" }],
  ["playbook", { parameter: "playbook", list: "playbooks" }],
  ["custom_function", { parameter: "custom_function", list: "functions" }],
]);

export function callsOf(playbook: Playbook | undefined, python: string): Calls {
  const code = readPython(python);
  const calls: Calls = {
    actions: new Set(),
    actionTypes: new Set(),
    playbooks: new Set(),
    functions: new Set(),
    computed: startsWorkIndirectly(code),
  };
  for (const call of phantomCallsIn(code)) {
    const starter = STARTERS.get(call.api);
    const name = starter && stringValue(call.arguments.get(starter.parameter));
    if (name) calls[starter.list].add(name);
    else if (starter) calls.computed = true;
  }
  for (const block of Object.values(playbook?.coa.data.nodes ?? {})) {
    const callee = calleeOf(block);
    if (callee) (block.type === "playbook" ? calls.playbooks : calls.functions).add(callee);
    if (!isAction(block)) continue;
    if (block.data.action) calls.actions.add(block.data.action);
    if (block.data.actionType) calls.actionTypes.add(block.data.actionType);
  }
  return calls;
}

const AS_GENERATED = /phantom\.(?:playbook\(|custom_function\(custom_function=)"([^"\n]*)"/g;

/** The same for children and custom functions alone. Most Python calls only what the graph shows, and is not parsed. */
export function calleesOf(playbook: Playbook | undefined, python: string): Pick<Calls, "playbooks" | "functions"> {
  const drawn = callsOf(playbook, "");
  const rest = python.replace(AS_GENERATED, (call, name) =>
    drawn.playbooks.has(name) || drawn.functions.has(name) ? "" : call,
  );
  return /phantom\s*\.\s*(playbook|custom_function)\b/.test(rest) ? callsOf(playbook, python) : drawn;
}

const RUN_TEXT = ["exec", "eval", "__import__"];

/** Ways to start work without calling `phantom.act` or its like by that name. Code that does not parse may hide any. */
function startsWorkIndirectly({ calls, imports, names, strings, nodes }: PythonFacts): boolean {
  const callees = new Set(calls.map(({ callee }) => callee.from));
  const isHandedOn = ({ name, dotted, node }: Name) =>
    name === "phantom" && (dotted === name || (STARTERS.has(dotted.slice(name.length + 1)) && !callees.has(node.from)));
  // The grammar takes a decorator for neither a call nor a dotted name, though it runs as both.
  const isIndirect = (one: Name) =>
    one.node.parent?.type === "Decorator"
      ? RUN_TEXT.includes(one.name) || (one.name === "phantom" && STARTERS.has(one.node.next?.next?.text ?? ""))
      : isHandedOn(one);
  const isRenamed = ({ module, member, alias }: Import) =>
    /^phantom(\.rules)?$/.test(module) && (member !== undefined || (alias ?? module) !== "phantom");
  // Python reads a name in full-width letters as the plain one.
  const isRespelt = ({ type, text }: Node) => type.endsWith("Name") && text !== text.normalize("NFKC");
  const postsARun =
    strings.some(({ text }) => /(^|\/)(action|playbook)_run($|\/)/.test(text)) &&
    calls.some(({ callee }) => callee.child("PropertyName")?.text === "post");
  return (
    names.some(isIndirect) ||
    imports.some(isRenamed) ||
    calls.some(({ name }) => RUN_TEXT.includes(name)) ||
    postsARun ||
    nodes.some((node) => isRespelt(node) || (node.type === ERROR && node.text.includes("phantom")))
  );
}

/** Each item after those that it calls, and otherwise in the order given. A cycle is cut where it closes. */
export function calleesFirst<Item>(items: Item[], callees: (item: Item) => Item[]): Item[] {
  return depthFirst(items, callees).finished;
}
