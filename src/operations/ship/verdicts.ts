// `check` on a playbook of the instance, with what the instance itself has recorded of it.
import * as z from "zod";
import { type Context, defineOperation } from "../../gate/operation.ts";
import { findingLine } from "../../lint/formats/terminal.ts";
import type { Finding, Severity } from "../../lint/rule.ts";
import { ExitCode } from "../../platform/errors.ts";
import type { Style } from "../../platform/terminal.ts";
import { count } from "../../platform/text.ts";
import { editorMarks } from "../../playbook/editor-marks.ts";
import { capabilitiesText, playbookCapabilities } from "./capabilities.ts";
import { graphSummary, summaryText } from "./graph-views.ts";
import { instanceFindings } from "./instance-findings.ts";
import { openRevision, playbook_id, type Revision } from "./revision.ts";

interface Verdict {
  id: number;
  name: string;
  /** `unknown`: it has no graph to check, and so never passes. */
  status: "pass" | "warn" | "fail" | "unknown";
  findings: Finding[];
}

function verdictOn(revision: Revision, findings: Finding[]): Verdict {
  const { row, item } = revision;
  const all = [...recordedFindings(revision), ...findings];
  const has = (wanted: Severity) => all.some(({ severity }) => severity === wanted);
  const status = item.kind !== "playbook" ? "unknown" : has("error") ? "fail" : has("warning") ? "warn" : "pass";
  return { id: row.id, name: item.name, status, findings: all };
}

function recordedFindings(revision: Revision): Finding[] {
  const { row, item } = revision;
  const found = (rule: string, severity: Severity, message: string | false | undefined, block: string | null = null) =>
    message ? [{ rule, severity, message, file: item.jsonPath, line: 1, block }] : [];
  const blocks = item.kind === "playbook" ? Object.values(item.playbook.coa.data.nodes) : [];
  return [
    ...found("stale-id", "warning", revision.staleness),
    ...found(
      "classic",
      "warning",
      item.kind === "classic" && "no current editor opens a classic playbook; convert it in SOAR",
    ),
    ...found(
      "failed-validation",
      "error",
      row.passed_validation === false && "SOAR's own validation failed; open it in the editor to see why",
    ),
    // The editor leaves errors on many playbooks that run well. They stop only a draft.
    ...blocks.flatMap((block) => [
      ...found(
        "editor-error",
        row.draft_mode ? "error" : "warning",
        editorMarks(block, "errors").join("; "),
        block.data.functionName,
      ),
      ...found("editor-warning", "warning", editorMarks(block, "warnings").join("; "), block.data.functionName),
    ]),
  ];
}

async function judge(reference: string | number, context: Context, { live }: { live: boolean }) {
  const revision = await openRevision(reference, context);
  return {
    revision,
    verdict: verdictOn(revision, await instanceFindings(revision.soar, revision.item, context, { live })),
  };
}

function verdictText({ id, name, status, findings }: Verdict, style: Style): string {
  const paint = { pass: style.good, warn: style.warn, unknown: style.warn, fail: style.bad }[status];
  return [
    ...findings.map((finding) => findingLine(finding, style)),
    `${name} (${id}): ${paint(status)}, ${count(findings.length, "finding")}`,
  ].join("\n");
}

function exitCodeOf({ status }: Verdict): ExitCode {
  return status === "fail" || status === "unknown" ? ExitCode.no : ExitCode.ok;
}

const validate = defineOperation({
  name: "soar_validate_playbook",
  description:
    "Check a saved playbook: its graph and Python, the instance's assets and actions, and SOAR's own verdict.",
  toolset: "graph",
  effect: "read",
  input: z.object({ playbook_id }),
  command: { words: "soar playbook validate", positionals: ["playbook_id"], examples: ["local/Phishing_Triage"] },
  run: async ({ playbook_id }, context) => (await judge(playbook_id, context, { live: true })).verdict,
  text: verdictText,
  exitCode: exitCodeOf,
});

const compat = defineOperation({
  name: "soar_check_editor_compat",
  description:
    "Say whether a playbook is safe to open and save in the visual editor: current, free of drift and of faults.",
  toolset: "graph",
  effect: "read",
  input: z.object({ playbook_id, strict: z.boolean().optional().describe("Fail on warnings too.") }),
  command: {
    words: "soar playbook compat",
    positionals: ["playbook_id"],
    examples: ["local/Phishing_Triage --strict"],
  },
  async run({ playbook_id, strict }, context): Promise<Verdict> {
    const { verdict } = await judge(playbook_id, context, { live: false });
    return strict && verdict.status === "warn" ? { ...verdict, status: "fail" } : verdict;
  },
  text: verdictText,
  exitCode: exitCodeOf,
});

const audit = defineOperation({
  name: "soar_audit_playbook",
  description:
    "Give a playbook's summary, every finding with its fix, and what the instance offers for it, in one call.",
  toolset: "graph",
  effect: "read",
  input: z.object({ playbook_id }),
  command: { words: "soar playbook audit", positionals: ["playbook_id"], examples: ["local/Phishing_Triage"] },
  async run({ playbook_id }, context) {
    const { revision, verdict } = await judge(playbook_id, context, { live: true });
    const { soar, item, row } = revision;
    return {
      ...verdict,
      summary: item.kind === "playbook" ? graphSummary(item) : null,
      capabilities: await playbookCapabilities(soar, row.id),
    };
  },
  text: (result, style) =>
    [
      ...(result.summary ? [summaryText(result.summary, style)] : []),
      capabilitiesText(result.capabilities, style),
      verdictText(result, style),
    ].join("\n\n"),
  exitCode: (result) => exitCodeOf(result),
});

export default [validate, compat, audit];
