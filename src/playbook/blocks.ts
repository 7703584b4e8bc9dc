// Facts about single blocks that the compiler, the linter and the views share.
import type { ActionBlock, ActionValue, Block, Comparison, Condition, InlineTemplate } from "./schema.ts";

/** The editor's way to make a Python name of any text. */
export function identifier(text: string): string {
  if (/^[a-z0-9_]*$/.test(text)) return text;
  return text
    .toLowerCase()
    .replace(/['"]/g, "")
    .replace(/[^a-z0-9_]/g, "_");
}

/** The name of the block's `def`. */
export function functionName(block: Block): string {
  return identifier(block.data.functionName);
}

export function isAction(block: Block): block is ActionBlock {
  return block.type === "action" || block.type === "enterpriseSecurity" || block.type === "missionControl";
}

export function callsCustomFunction(block: Block): boolean {
  return block.type === "utility" && block.data.utilityType === "custom_function" && !!block.data.customFunction;
}

/** Whether the engine runs the block's work later and calls back, instead of the block calling what follows. */
export function isAsynchronous(block: Block): boolean {
  if (block.type === "playbook") return block.data.synchronous === true;
  return isAction(block) || block.type === "prompt" || callsCustomFunction(block);
}

export function isLooping(block: Block): boolean {
  return block.data.loop?.enabled === true && isAsynchronous(block);
}

export function isInlineTemplate(value: ActionValue): value is InlineTemplate {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function requiredParameters(block: ActionBlock): string[] {
  return (block.data.requiredParameters ?? []).map((entry) => (typeof entry === "string" ? entry : entry.field));
}

/** The editor skips a comparison that was never filled in. */
export function filledComparisons(condition: Condition): Comparison[] {
  return (condition.comparisons ?? []).filter(({ param, value }) => (param ?? "") !== "" || (value ?? "") !== "");
}

/** Operators such as `is empty` have no right side. */
export function isUnary(operator: Comparison["op"]): boolean {
  return operator?.startsWith("is ") === true;
}

/** `repo/name` of the custom function or child playbook that a block calls, if it calls one. */
export function calleeOf(block: Block): string | undefined {
  if (block.type === "playbook" && block.data.playbookName) {
    return `${block.data.playbookRepoName}/${block.data.playbookName}`;
  }
  if (block.type === "utility" && callsCustomFunction(block) && block.data.customFunction?.name) {
    return `${block.data.customFunction.repoName}/${block.data.customFunction.name}`;
  }
  return undefined;
}
