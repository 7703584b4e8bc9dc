// How one block hands over to the next: direct calls and callbacks.

import { functionName, isAsynchronous, isLooping } from "../playbook/blocks.ts";
import { generatedName } from "../playbook/generated-names.ts";
import { entryFunction } from "../playbook/joins.ts";
import type { BlockContext } from "./context.ts";
import { call, INDENTED_BLANK, type Paragraph } from "./python-text.ts";

export const FORWARDED = "action=action, success=success, container=container, results=results, handle=handle";

const PLACEHOLDER = [
  "# Downstream End block cannot be called directly, since execution will call on_finish automatically.",
  "# Using placeholder callback function so child playbook is run synchronously.",
];

/** The functions to call after a block, or after one of its branches. End needs no call. */
export function nextFunctions({ graph, block }: BlockContext, branch?: number): string[] {
  return graph
    .successors(block, branch)
    .filter((next) => next.type !== "end")
    .map((next) => entryFunction(graph, next));
}

export function directCalls(context: BlockContext): Paragraph {
  return nextFunctions(context).map((next) => `${next}(container=container)`);
}

export function needsCallbackFunction(context: BlockContext): boolean {
  const { block, graph, dialect } = context;
  if (!isAsynchronous(block)) return false;
  const { length } = nextFunctions(context);
  if (length > 0) return length > 1;
  // SOAR waits for a child playbook only if it has a callback.
  return block.type === "playbook" && (dialect.alwaysCallsBack || graph.edgesFrom(block).length > 0);
}

/** The function that runs once an asynchronous block is done. */
export function continuation(context: BlockContext): string | undefined {
  return needsCallbackFunction(context) ? generatedName("callback", context.name) : nextFunctions(context)[0];
}

/** The `callback=` argument of an asynchronous call, with the loop's state if it has one. */
export function callbackArguments(context: BlockContext): string | undefined {
  if (isLooping(context.block))
    return `callback=${generatedName("loop", context.name)}, loop_state=loop_state.to_json()`;
  const next = continuation(context);
  return next && `callback=${next}`;
}

export function callbackBody(context: BlockContext): Paragraph[] {
  const filtered = "filtered_artifacts=filtered_artifacts, filtered_results=filtered_results";
  const calls = nextFunctions(context).map((next) => call(next, FORWARDED, filtered));
  return [[INDENTED_BLANK, ...(calls.length > 0 ? calls : PLACEHOLDER), ""]];
}

/** Starts the blocks that send the link of an external prompt. */
export function dispatchBody({ graph, block }: BlockContext): Paragraph[] {
  return [
    [INDENTED_BLANK, ...graph.dispatchers(block).map((next) => `${functionName(next)}(container=container)`), ""],
  ];
}
