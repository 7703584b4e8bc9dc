import * as z from "zod";
import type { Problem } from "../../analysis/trace.ts";
import { defineOperation } from "../../gate/operation.ts";
import { holdsRedaction } from "../../gate/redact.ts";
import { findingLine } from "../../lint/formats/terminal.ts";
import { hint } from "../../platform/hint.ts";
import type { Style } from "../../platform/terminal.ts";
import { shorten } from "../../platform/text.ts";
import { type ExplainedProblem, type Explanation, evidenceOf, explainRun, readRun } from "../../ship/explain-run.ts";
import { PAGE_OUTPUT, pageWriter, writtenLine } from "../page-output.ts";

export default defineOperation({
  name: "soar_explain_run",
  description:
    "Explain a playbook run: the path it took, the block that failed or the join that never opened, that block's code, log, inputs, results and findings, and a scenario that repeats the run.",
  toolset: "graph",
  effect: "read",
  byDefault: true,
  untrusted: true,
  input: z.object({ run_id: z.int().positive().describe("A playbook run."), ...PAGE_OUTPUT }),
  shellFields: ["out", "force"],
  command: { words: "soar run explain", positionals: ["run_id"], examples: ["2", "4 --json", "2 --out run.html"] },
  async run(input, context): Promise<Explanation & { file?: string }> {
    const writePage = pageWriter(input, context);
    const read = await readRun(input.run_id, context);
    const explanation = await explainRun(read, { ...context, isRedacted: holdsRedaction });
    if (!writePage) return explanation;
    const { explanationPageOf } = await import("../../ship/explain-page.ts");
    const page = explanationPageOf(explanation, await evidenceOf(read, explanation), context);
    return { ...explanation, file: await writePage(page) };
  },
  text: (result, style) => explanationText(result, style) + writtenLine(result.file),
});

const HEADLINES: Record<Problem["kind"], string> = {
  exception: "raised an exception",
  error: "logged an error",
  "action-failed": "failed",
  "action-pending": "is waiting",
  "join-never-opened": "never ran, because its join never opened",
};

const RESULT_CHARACTERS = 600;

function part(title: string, lines: string[]): string[] {
  return lines.length === 0
    ? []
    : ["", title, ...lines.flatMap((text) => text.split("\n")).map((line) => `  ${line}`.trimEnd())];
}

function explanationText(explanation: Explanation, style: Style): string {
  const { run, path, problems, other_problems, children, errors, notes, scenario } = explanation;
  const steps = path.map(({ block, evidence, has_problem }) =>
    has_problem ? style.bad(block) : evidence === "inferred" ? `(${block})` : block,
  );
  const isClean = problems.length + errors.length === 0 && children.every(({ status }) => status !== "failed");
  return [
    style.bold(`Run ${run.id} of ${run.playbook} (${run.playbook_id}) on container ${run.container_id}: ${run.status}`),
    ...part("Path", steps.length > 0 ? [steps.join(" > ")] : []),
    ...problems.flatMap((problem) => problemLines(problem, style)),
    ...part("Other problems", other_problems),
    ...part("Errors", errors),
    ...part(
      "Child runs",
      children.map(
        ({ id, playbook, status }) =>
          `${id} ${playbook}: ${status}${status === "failed" ? "; explain that run too" : ""}`,
      ),
    ),
    ...(isClean ? ["", "No block failed, and no join was left waiting."] : []),
    ...part("Notes", notes),
    ...part(
      hint`To repeat it offline, use \`soarctl run PLAYBOOK --scenario JSON\` with this, or make it a test's \`given\``,
      scenario ? [JSON.stringify(scenario)] : [],
    ),
  ].join("\n");
}

function problemLines(
  { kind, block, message, line, code, reads, log, actions, findings }: ExplainedProblem,
  style: Style,
): string[] {
  const results = actions.flatMap(({ action_run_id, action, status, assets }) => [
    `${action} (action run ${action_run_id}): ${status}`,
    ...assets.flatMap(({ asset, status, message, result_data }) => [
      `  on ${asset}: ${status}: ${message}`,
      ...(result_data ? [`    ${shorten(JSON.stringify(result_data), RESULT_CHARACTERS)}`] : []),
    ]),
  ]);
  return part(`${style.bad(`${block} ${HEADLINES[kind]}${line ? ` at line ${line}` : ""}`)}: ${message}`, [
    ...part(
      kind === "join-never-opened" ? "The inputs of what it waits for" : "It read",
      reads.map(({ datapath, values, more }) => {
        const shown = values.map((value) => shorten(JSON.stringify(value), RESULT_CHARACTERS));
        return `${datapath}: ${shown.join(", ") || "no rows"}${more ? ` and ${more} more` : ""}`;
      }),
    ),
    ...part("Log", log),
    ...part("Action results", results),
    ...part(
      "Findings",
      findings.map((finding) => findingLine(finding, style)),
    ),
    ...part("Code", [code]),
  ]);
}
