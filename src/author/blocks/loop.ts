import * as z from "zod";
import type { JsonObject } from "../../platform/json.ts";
import type { Loop } from "../../playbook/block-types/common.ts";
import type { Editor } from "../../playbook/versions/dialect.ts";
import { fields, within } from "../mistakes.ts";
import { filled } from "../patch.ts";
import { BLANK_COMPARISON } from "./branching.ts";
import { comparisons, expandTest, shrinkTest } from "./comparison.ts";
import { text } from "./kind.ts";

const duration = text.regex(/^\d+(\.\d+)?[smhd]$/, "Write a number and a unit, such as 30s, 2m, 1h or 1d");

export const loop = fields({
  times: z.number().optional().describe("The most runs. Default: 2."),
  pause: duration.optional().describe("The wait between runs. Default: 2m."),
  timeout: duration.optional().describe("Default: 10m."),
  until: comparisons.describe("Stop early when all of these hold."),
  until_any: comparisons.describe("Stop early when one of these holds."),
})
  .optional()
  .describe("Repeat the block: {times, pause, timeout, until or until_any}.");

/** Editors that know loops store one on every block that could loop, and drop a pasted block without it. */
export function expandLoop(short: z.output<typeof loop>, editor: Editor): JsonObject {
  if (!short && !editor.stores("loops")) return {};
  const { times = 2, pause = "2m", timeout = "10m", until, until_any } = short ?? {};
  const { comparisons, logic } = within(["loop"], () => expandTest(["until", until], ["until_any", until_any]));
  const hasExit = comparisons.length > 0;
  const isKeyed = editor.stores("comparisonKeys");
  const condition = filled({
    comparisons: (hasExit ? comparisons : [BLANK_COMPARISON]).map((row, at) => ({
      ...(isKeyed ? { comparisonKey: `comparison_key_${at}` } : { conditionIndex: 0 }),
      ...row,
    })),
    conditionIndex: 0,
    conditionKey: editor.stores("conditionKeys") ? "condition_key_0" : undefined,
    display: isKeyed ? undefined : "If",
    logic,
    type: "if",
  });
  return {
    loop: {
      ...((hasExit || isKeyed) && { conditions: [condition] }),
      enabled: short !== undefined,
      exitAfterUnit: timeout.slice(-1),
      exitAfterValue: Number.parseFloat(timeout),
      exitConditionEnabled: hasExit,
      exitLoopAfter: times,
      pauseUnit: pause.slice(-1),
      pauseValue: Number.parseFloat(pause),
    },
  };
}

export function shrinkLoop(stored: Loop | null | undefined): object | undefined {
  if (!stored?.enabled) return undefined;
  const exit = stored.exitConditionEnabled ? stored.conditions?.[0] : undefined;
  return filled({
    times: Number(stored.exitLoopAfter),
    pause: `${stored.pauseValue}${stored.pauseUnit}`,
    timeout: `${stored.exitAfterValue}${stored.exitAfterUnit}`,
    ...(exit && shrinkTest(exit, "until", "until_any")),
  });
}
