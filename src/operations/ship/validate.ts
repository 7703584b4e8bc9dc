import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { findingLine } from "../../lint/formats/terminal.ts";
import { ExitCode } from "../../platform/errors.ts";
import type { Style } from "../../platform/terminal.ts";
import { count } from "../../platform/text.ts";
import { graphSummary } from "../../render/overview.ts";
import { probeEndpoints } from "../../ship/probe.ts";
import { type Validation, validateRevision } from "../../ship/validate.ts";
import { capabilitiesText } from "./capabilities.ts";
import { summaryText } from "./graph-views.ts";
import { playbook_id } from "./playbook-id.ts";

function validationText({ id, name, status, findings }: Validation, style: Style): string {
  const paint = { pass: style.good, warn: style.warn, unknown: style.warn, fail: style.bad }[status];
  return [
    ...findings.map((finding) => findingLine(finding, style)),
    `${name} (${id}): ${paint(status)}, ${count(findings.length, "finding")}`,
  ].join("\n");
}

function validationExitCode({ status }: Validation): ExitCode {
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
  run: async ({ playbook_id }, context) => (await validateRevision(playbook_id, context, { live: true })).validation,
  text: validationText,
  exitCode: validationExitCode,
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
  async run({ playbook_id, strict }, context): Promise<Validation> {
    const { validation } = await validateRevision(playbook_id, context, { live: false });
    return strict && validation.status === "warn" ? { ...validation, status: "fail" } : validation;
  },
  text: validationText,
  exitCode: validationExitCode,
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
    const { revision, validation } = await validateRevision(playbook_id, context, { live: true });
    const { soar, item, row } = revision;
    return {
      ...validation,
      summary: item.kind === "playbook" ? graphSummary(item) : null,
      capabilities: await probeEndpoints(soar, row.id),
    };
  },
  text: (result, style) =>
    [
      ...(result.summary ? [summaryText(result.summary, style)] : []),
      capabilitiesText(result.capabilities, style),
      validationText(result, style),
    ].join("\n\n"),
  exitCode: (result) => validationExitCode(result),
});

export default [validate, compat, audit];
