import * as z from "zod";
import type { LayoutResult } from "../../diff/diff.ts";
import { isOnlyMoved } from "../../diff/only-moved.ts";
import { type Context, defineOperation } from "../../gate/operation.ts";
import { hint } from "../../platform/hint.ts";
import type { Style } from "../../platform/terminal.ts";
import { shorten } from "../../platform/text.ts";
import type { Batch } from "../../project/batch.ts";
import { type Compared, compareEach, type Versions } from "../../project/compare.ts";
import { batchExitCode, batchText } from "../batch.ts";
import { concealChanged } from "./conceal.ts";
import { VERSIONS } from "./versions.ts";

const REASONS_SHOWN = 10;

export default defineOperation({
  name: "playbook_layout_only",
  description: "Pass only if nothing but block positions and editor noise changed. Gives the reasons when it fails.",
  toolset: "review",
  effect: "read-files",
  input: z.object(VERSIONS),
  command: {
    words: "layout-only",
    positionals: ["before", "after"],
    examples: ["HEAD:fixtures/playbooks fixtures/playbooks", "--staged", "--since HEAD"],
  },
  run: checkLayouts,
  text: layoutText,
  exitCode: (batch) => batchExitCode(batch, ["fail"]),
});

export function checkLayouts(versions: Versions, context: Context): Promise<Batch<LayoutResult>> {
  const resultOf = (compared: Compared) => {
    concealChanged(compared, context);
    return layoutResult(compared);
  };
  return compareEach<LayoutResult>(versions, context, resultOf, isOnlyMoved);
}

async function layoutResult(compared: Compared): Promise<LayoutResult | { status: "classic" }> {
  const result: LayoutResult =
    compared.status === "same"
      ? { status: "pass", reasons: [] }
      : (await import("../../diff/diff.ts")).layoutResult(compared);
  // Being classic fails nothing, but a change to a classic playbook is still a change.
  return compared.isClassic && result.status === "pass" ? { status: "classic" } : result;
}

export function layoutText(batch: Batch<LayoutResult>, style: Style): string {
  if (batch.playbooks.length === 0) return "No playbook changed.";
  return batchText(batch, style, ({ path, status, reasons }) => {
    if (status === "pass") return [];
    const more = reasons.length - REASONS_SHOWN;
    return [
      `${path}: ${style.bad("not layout-only")}`,
      ...reasons.slice(0, REASONS_SHOWN).map((reason) => `  ${shorten(reason, 200)}`),
      ...(more > 0 ? [hint`  and ${more} more; \`soarctl diff\` shows them all`] : []),
    ];
  });
}
