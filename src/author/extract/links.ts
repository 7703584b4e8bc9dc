// The editor ties each call of an action to the artifact that its values came from. Values that arrive through a port have
// no artifact, so the ties travel in a port of their own, and custom code puts them back.
import { quote } from "../../compile/python-text.ts";
import { rowSourceOf } from "../../compile/variables.ts";
import { isAction } from "../../playbook/blocks.ts";
import { type Datapath, parseDatapath } from "../../playbook/datapath.ts";
import type { Block } from "../../playbook/schema.ts";
import { variablesOf } from "../../refactor/variables.ts";
import { expandCode } from "../blocks/user-code.ts";
import { type Cut, CutRefused, namesOf } from "./cut.ts";
import type { Ports } from "./ports.ts";
import { producersOf, type Routed, scopeOf } from "./route.ts";
import { hasCode, type Timing } from "./timing.ts";

export interface Link {
  action: Block;
  /** One of the action's new datapaths, with whose rows the contexts line up. */
  beside: string;
  contexts: string;
}

/** The datapaths of an action's `context`, by key. Empty unless they can name an artifact. */
function contextOf(action: Block, timing: Timing, depth = 0): Map<string, Datapath> {
  const drawn = isAction(action) ? timing.drawn(action) : "";
  const cells = Array.from(drawn.matchAll(/'(artifact_\w+)': (\w+)\[(\d+)\]/g), ([, key = "", row, column]) => {
    const text = variablesOf(drawn).find(({ name }) => name === row)?.holds[Number(column)];
    return [key, parseDatapath(text)] as const;
  });
  const context = new Map(cells.flatMap(([key, datapath]) => (datapath ? [[key, datapath]] : [])));
  const id = context.get("artifact_id");
  const earlier = id?.kind === "action_result" && timing.graph.named(id.block ?? "");
  const isUntied =
    earlier &&
    depth < timing.graph.blocks.length &&
    !hasCode(earlier) &&
    contextOf(earlier, timing, depth + 1).size === 0;
  return isUntied ? new Map() : context;
}

/** Adds a port for each action that would lose its ties. */
export function routeLinks(cut: Cut, routed: Routed[], ports: Ports): Link[] {
  return [...new Set(routed.map(({ reader }) => reader))].flatMap((action) => {
    const from = contextOf(cut.graph.block(action.id) as Block, cut.timing);
    const id = from.get("artifact_id");
    const reads = routed.filter(
      ({ reader, form, reference }) =>
        reader === action && form === "cell" && id && rowSourceOf(reference.datapath) === rowSourceOf(id),
    );
    const [first] = reads;
    if (!first) return [];
    if (first.filter || reads.some(({ port }) => port !== first.port))
      throw new CutRefused(
        "link",
        `The calls of ${namesOf(action)} would lose their ties to the artifacts behind ${first.reference.value}. Keep it on the same side as ${namesOf(...producersOf(first.origin, cut))}.`,
      );
    const beside = [...new Map(reads.map(({ origin }) => [origin.text, origin])).values()];
    const load = { kind: "records", from, beside, scope: scopeOf(action, first.origin) } as const;
    return { action, beside: first.to, contexts: ports.datapathOf(ports.add(load, `${first.port.name}_contexts`)) };
  });
}

/** `timing` is of the playbook that holds the action now. The block's own code runs afterwards, and sees what it saw before. */
export function restoreLink({ action, beside, contexts }: Link, timing: Timing): void {
  const rows = variablesOf(timing.drawn(action)).find(({ kind, holds }) => kind === "rows" && holds.includes(beside));
  const loops = timing.fanOutOf(action).map((line) => {
    const [, row, list] = /^for (\w+) in (\w+)$/.exec(line) ?? [];
    return list && list === rows?.name ? `for ${row}, context in zip(${list}, contexts)` : line;
  });
  const code = expandCode(
    [
      "# These values come from another playbook. Tie each call to its artifact again.",
      `contexts = phantom.collect2(container=container, datapath=[${quote(contexts)}])`,
      `contexts = [context[0] ${loops.join(" ")}]`,
      "for parameter, context in zip(parameters, contexts):",
      '    parameter["context"] = context',
    ].join("\n"),
  );
  action.userCode = hasCode(action) ? code + action.userCode : code;
}

/** With one source gone, the editor ties an action to another. */
export function refuseNewLink(action: Block, cut: Cut, timing: Timing): void {
  if (contextOf(action, timing).size > 0 && contextOf(cut.graph.block(action.id) as Block, cut.timing).size === 0)
    throw new CutRefused(
      "link",
      `The calls of ${namesOf(action)} would be tied to artifacts, which they are not now. Keep it on the same side as the blocks that it reads.`,
    );
}
