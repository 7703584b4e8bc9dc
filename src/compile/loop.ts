import type { Loop } from "../playbook/block-types/common.ts";
import { isLooping } from "../playbook/blocks.ts";
import { filledComparisons } from "../playbook/conditions.ts";
import type { BlockContext } from "./context.ts";
import { continuation } from "./flow.ts";
import { indent, listLines, type Paragraph, quote } from "./python-text.ts";

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86400 };
const LOAD_STATE = "loop_state = phantom.LoopState(state=loop_state_json)";

function seconds(amount: Loop["pauseValue"], unit: Loop["pauseUnit"]): number {
  return Number(amount) * (SECONDS[unit ?? "m"] ?? 1);
}

/** Creates a looping block's state on its first pass. */
export function loopSetup({ block }: BlockContext): Paragraph[] {
  const { loop } = block.data;
  if (!loop || !isLooping(block)) return [];
  const exit = loop.exitConditionEnabled ? loop.conditions?.[0] : undefined;
  const state = [
    "# Looping configs",
    '"current_iteration": 1,',
    `"max_iterations": ${Number(loop.exitLoopAfter)},`,
    ...(exit
      ? listLines(
          '"conditions": ',
          // Unlike a filter's, a one-sided comparison keeps its right side, even one that was never set.
          filledComparisons(exit).map(
            ({ param, op, value }) => `[${[param, op, value].map((part) => quote(String(part))).join(", ")}]`,
          ),
          ",",
        )
      : ['"conditions": None,']),
    `"max_ttl": ${seconds(loop.exitAfterValue, loop.exitAfterUnit)},`,
    `"delay_time": ${seconds(loop.pauseValue, loop.pauseUnit)},`,
  ];
  return [
    [
      "if not loop_state_json:",
      ...indent([
        "# Loop state is empty. We are creating a new one from the inputs",
        "loop_state_json = {",
        ...indent(state),
        "}",
      ]),
    ],
    ["# Load state from the JSON passed to it", LOAD_STATE],
  ];
}

/** The callback that repeats the block or moves on. */
export function loopBody(context: BlockContext): Paragraph[] {
  const next = continuation(context);
  return [
    [LOAD_STATE],
    [
      "if loop_state.should_continue(container=container, results=results): # should_continue evaluates iteration/timeout/conditions",
      "    loop_state.increment() # increments iteration count",
      `    ${context.name}(container=container, loop_state_json=loop_state.to_json())`,
      ...(next ? ["else:", `    ${next}(container=container)`] : []),
    ],
  ];
}
