// The calls of a run that block, isolate, disable or delete something.
import { isAction } from "../../playbook/blocks.ts";
import type { Graph } from "../../playbook/graph.ts";
import { leavesOf } from "../generate/scenarios/paths.ts";
import type { BlockEvent, Trial } from "../generate/scenarios/trial.ts";
import { namesContainment } from "./verbs.ts";

export type Call = BlockEvent<"action" | "call">;

export function containmentIn(trial: Trial, graph: Graph | undefined): Call[] {
  return trial.all.filter((event): event is Call => {
    if (event.event === "call") return event.kind === "playbook" && namesContainment(event.name);
    const block = graph?.named(event.block);
    const isDeclared = block && isAction(block) && block.data.actionType === "contain";
    return event.event === "action" && (isDeclared || namesContainment(event.action));
  });
}

export const nameOfCall = (call: Call) => `\`${call.event === "action" ? call.action : call.name}\``;

export function valuesSentBy(call: Call): unknown[] {
  const leaves = [...leavesOf(call.event === "action" ? call.parameters : call.inputs)];
  return leaves.flatMap(([path, value]) => (path[1] === "context" ? [] : [value]));
}
