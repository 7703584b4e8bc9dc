// What a playbook sets going. The Python is what runs, so it is read as well as the graph.
import { calleeOf, isAction } from "../playbook/blocks.ts";
import type { Playbook } from "../playbook/schema.ts";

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

const COMMENT_LINE = /^[ \t]*#.*$/gm;
const STARTER =
  /\bphantom\s*\.\s*(act|playbook|custom_function)\b(?:\(\s*(?:\1(?:ion)?\s*=\s*)?(["'])([^"'\\\n]+)\2\s*[,)])?/g;
/** Ways to start work without naming `phantom.act` or `phantom.playbook`. */
const INDIRECT =
  /\bfrom\s+phantom(\.rules)?\s+import\b|\bimport\s+phantom\.rules\b(?! as phantom\b)|\bgetattr\(\s*phantom\b|(?<![\w.])(exec|eval|__import__)\(/;
const RUN_ENDPOINT = /["'/](action|playbook)_run["'/]/;

export function callsOf(playbook: Playbook | undefined, python: string): Calls {
  const code = python.replace(COMMENT_LINE, "");
  const calls: Calls = {
    actions: new Set(),
    actionTypes: new Set(),
    playbooks: new Set(),
    functions: new Set(),
    computed: INDIRECT.test(code) || (RUN_ENDPOINT.test(code) && /\.post\(/.test(code)),
  };
  for (const [, starter, , name] of code.matchAll(STARTER)) {
    if (name === undefined) calls.computed = true;
    else (starter === "act" ? calls.actions : starter === "playbook" ? calls.playbooks : calls.functions).add(name);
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

/** Each item after those that it calls, and otherwise in the order given. A cycle is cut where it closes. */
export function calleesFirst<Item>(items: Item[], calleesOf: (item: Item) => Item[]): Item[] {
  const ordered = new Set<Item>();
  const entered = new Set<Item>();
  const pending = items.toReversed();
  for (let item = pending.at(-1); item !== undefined; item = pending.at(-1)) {
    if (entered.has(item)) {
      ordered.add(pending.pop() as Item);
    } else {
      entered.add(item);
      pending.push(...calleesOf(item).filter((callee) => !entered.has(callee)));
    }
  }
  return [...ordered];
}
