// An explained run, and how it reads.
import type { Problem, Step } from "../../analysis/trace.ts";
import { findingLine } from "../../lint/formats/terminal.ts";
import type { Finding } from "../../lint/rule.ts";
import type { Style } from "../../platform/terminal.ts";
import { shorten } from "../../platform/text.ts";

interface Outcome {
  status: string;
  message: string;
}

interface Blame {
  kind: Problem["kind"];
  block: string;
  message: string;
  /** Of the `.py`, for an exception. */
  line?: number;
  code: string;
  log: string[];
  actions: (Outcome & {
    action_run_id: number;
    action: string;
    assets: (Outcome & { asset: string; result_summary: unknown; result_data: unknown })[];
  })[];
  findings: Finding[];
}

export interface Explanation {
  run: { id: number; status: string; container_id: number; playbook_id: number; playbook: string };
  path: { block: string; evidence: Step["evidence"]; has_problem: boolean }[];
  /** The likeliest cause first. */
  problems: Blame[];
  other_problems: string[];
  children: { id: number; playbook: string; status: string }[];
  /** What went wrong and belongs to no block. */
  errors: string[];
  notes: string[];
}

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

export function explanationText(explanation: Explanation, style: Style): string {
  const { run, path, problems, other_problems, children, errors, notes } = explanation;
  const steps = path.map(({ block, evidence, has_problem }) =>
    has_problem ? style.bad(block) : evidence === "inferred" ? `(${block})` : block,
  );
  const isClean = problems.length + errors.length === 0 && children.every(({ status }) => status !== "failed");
  return [
    style.bold(`Run ${run.id} of ${run.playbook} (${run.playbook_id}) on container ${run.container_id}: ${run.status}`),
    ...part("Path", steps.length > 0 ? [steps.join(" > ")] : []),
    ...problems.flatMap((problem) => blameLines(problem, style)),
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
  ].join("\n");
}

function blameLines({ kind, block, message, line, code, log, actions, findings }: Blame, style: Style): string[] {
  const results = actions.flatMap(({ action_run_id, action, status, assets }) => [
    `${action} (action run ${action_run_id}): ${status}`,
    ...assets.flatMap(({ asset, status, message, result_data }) => [
      `  on ${asset}: ${status}: ${message}`,
      ...(result_data ? [`    ${shorten(JSON.stringify(result_data), RESULT_CHARACTERS)}`] : []),
    ]),
  ]);
  return part(`${style.bad(`${block} ${HEADLINES[kind]}${line ? ` at line ${line}` : ""}`)}: ${message}`, [
    ...part("Log", log),
    ...part("Action results", results),
    ...part(
      "Findings",
      findings.map((finding) => findingLine(finding, style)),
    ),
    ...part("Code", [code]),
  ]);
}
