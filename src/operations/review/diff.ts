import * as z from "zod";
import type { DiffStatus } from "../../diff/change.ts";
import { changeLines, type ReportedChange, reportedChanges } from "../../diff/text.ts";
import { defineOperation } from "../../gate/operation.ts";
import { ExitCode, InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import type { Style } from "../../platform/terminal.ts";
import type { Batch } from "../../project/batch.ts";
import { type Compared, compareEach } from "../../project/compare.ts";
import type { RunComparison } from "../../testing/compare/compare-runs.ts";
import { batchExitCode, batchText } from "../batch.ts";
import { concealChanged } from "./conceal.ts";
import { deliver, formatOf, OUTPUT } from "./output.ts";
import { runLines, withRuns } from "./runs.ts";
import { VERSIONS } from "./versions.ts";

interface DiffResult extends Partial<RunComparison> {
  status: DiffStatus | "classic";
  changes: ReportedChange[];
}

export default defineOperation({
  name: "playbook_diff",
  description:
    "Say what changed between two versions of playbooks, by block and field. Hand edits to the Python count as behaviour.",
  toolset: "review",
  effect: "read-files",
  input: z.object({
    ...VERSIONS,
    format: z.enum(["text", "markdown", "html", "svg"]).optional().describe("Default: text."),
    ...OUTPUT,
    run: z.boolean().optional().describe("Also run both, and compare what they do."),
    exit_code: z.boolean().optional().describe("Exit with 1 if anything differs."),
  }),
  writingFields: ["out", "force"],
  runningFields: ["run"],
  shellFields: ["exit_code"],
  command: {
    words: "diff",
    positionals: ["before", "after"],
    examples: [
      "fixtures/playbooks/Host_Isolation.json fixtures/faulty/drift.json",
      "--since HEAD --format markdown",
      "HEAD:fixtures/playbooks fixtures/playbooks --out review.html",
    ],
  },

  async run(input, context): Promise<Batch<DiffResult> & { document?: string; file?: string }> {
    const format = input.format ?? formatOf(input.out, ["markdown", "html", "svg"]) ?? "text";
    if (format === "text" && input.out !== undefined)
      throw new InputError(hint`${input.out}: name a .md, .html or .svg file, or choose one of those with --format.`);
    const compared: (Compared & Partial<RunComparison>)[] = [];
    // A document is made of the versions themselves, which do not pass between threads.
    const comparing = format === "text" ? context : { ...context, share: undefined };
    const batch = await withRuns(input, context, (runsOf) =>
      compareEach<DiffResult>(input, comparing, async (each) => {
        concealChanged(each, context);
        const runs = await runsOf(each);
        if (format !== "text" && each.status !== "same") compared.push({ ...each, ...runs });
        return { status: each.isClassic ? "classic" : each.status, changes: reportedChanges(each.changes), ...runs };
      }),
    );
    if (format === "text") return batch;
    const { reportOf } = await import("./report.ts");
    return { ...batch, ...deliver(reportOf(compared, batch, format, context), input, context.workspace) };
  },
  text: (result, style) => result.document ?? (result.file ? `${result.file}: written` : diffText(result, style)),
  exitCode(batch, { exit_code }) {
    const differs = batch.playbooks.some((entry) => "changes" in entry && isChanged(entry));
    return batchExitCode(batch, []) || (exit_code && differs ? ExitCode.no : ExitCode.ok);
  },
});

function isChanged({ status, changes, runs }: DiffResult): boolean {
  return runs === "different" || changes.length > 0 || status === "added" || status === "removed";
}

function diffText(batch: Batch<DiffResult>, style: Style): string {
  if (batch.playbooks.length === 0) return "No playbook changed.";
  const linesOf = (path: string, result: DiffResult) => {
    const paint = result.status === "layout" || result.status === "notes" ? style.dim : style.warn;
    const lines = [...changeLines(result.changes, style), ...runLines(result)].map((line) => `  ${line}`);
    return isChanged(result) ? [`${style.bold(path)}: ${paint(result.status)}`, ...lines] : [];
  };
  const [first, second] = batch.playbooks;
  if (first && !second && "changes" in first)
    return linesOf(first.path, first).join("\n") || [`${first.path}: same`, ...runLines(first)].join("\n  ");
  // Other commands have nothing to say about classic playbooks, so `batchText` only counts them.
  const classic = batch.playbooks.flatMap((entry) =>
    entry.status === "classic" && "changes" in entry ? linesOf(entry.path, entry) : [],
  );
  return [...classic, batchText(batch, style, (entry) => linesOf(entry.path, entry))].join("\n");
}
