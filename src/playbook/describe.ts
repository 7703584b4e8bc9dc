// Blocks and branches in an engineer's words.
import { shorten } from "../platform/text.ts";
import { calleeOf, filledComparisons, isAction, isUnary } from "./blocks.ts";
import type { Block, Condition, Edge } from "./schema.ts";

/** The name on the canvas. */
export function displayName(block: Block): string {
  if (block.type === "start" || block.type === "end") return block.type === "start" ? "Start" : "End";
  return block.data.advanced?.customName || block.data.functionName;
}

/** What a block does, in one line. */
export function describeBlock(block: Block): string {
  if (isAction(block)) return [block.data.action, block.data.connectorConfigs?.join(", ")].filter(Boolean).join(" on ");
  switch (block.type) {
    case "utility":
      return calleeOf(block) ?? Object.keys(block.data.values ?? {}).join(", ");
    case "playbook":
      return `${calleeOf(block) ?? "no playbook chosen"}${block.data.synchronous ? ", waited for" : ""}`;
    case "filter":
    case "decision":
      return (block.data.conditions ?? []).map(describeCondition).join("; ");
    case "format":
      return shorten(block.data.template ?? "", 80);
    case "code":
      return block.data.outputVariables?.length ? `gives ${block.data.outputVariables.join(", ")}` : "";
    case "prompt": {
      const { approver } = block.data;
      return `asks ${(typeof approver === "string" ? approver : approver?.value) || "nobody"}`;
    }
    default:
      return "";
  }
}

export function describeCondition(condition: Condition): string {
  if (condition.type === "else") return "else";
  return filledComparisons(condition)
    .map(({ param, op, value }) => (isUnary(op) ? `${param} ${op}` : `${param} ${op} ${value === "" ? '""' : value}`))
    .join(` ${condition.logic ?? "and"} `);
}

/** The labels of the branches that an edge belongs to; none unless it leaves a filter or decision. */
export function branchLabels(source: Block, edge: Edge): string[] {
  if (source.type !== "filter" && source.type !== "decision") return [];
  return (edge.conditions ?? []).map(({ index }) => {
    const condition = source.data.conditions?.[index ?? 0];
    return condition?.customName || (condition?.type === "else" ? "else" : `condition ${(index ?? 0) + 1}`);
  });
}
