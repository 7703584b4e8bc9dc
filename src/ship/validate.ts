// `check` on a playbook of the instance, with what the instance itself has recorded of it.
import { Instance } from "../lint/live/instance.ts";
import { rulesFor } from "../lint/live/rules.ts";
import type { Finding, Severity } from "../lint/rule.ts";
import { editorMarks } from "../playbook/editor-marks.ts";
import { toInstance } from "../refactor/instance-names.ts";
import type { SoarClient } from "../soar/client.ts";
import type { InstanceContext } from "../sources/context.ts";
import type { PlaybookOrFunction } from "../sources/playbook-or-function.ts";
import { fetchCatalogue } from "./catalogue.ts";
import { openRevision, type Revision } from "./revision.ts";

/** What `check`, or `check --live`, says of a playbook that is on the instance. */
export async function instanceFindings(
  soar: SoarClient,
  item: PlaybookOrFunction,
  { remark }: InstanceContext,
  { live }: { live: boolean },
): Promise<Finding[]> {
  if (item.kind !== "playbook") return [];
  const [{ findingsFor }, catalogue] = await Promise.all([
    import("../project/findings.ts"),
    live && fetchCatalogue(soar, remark),
  ]);
  return findingsFor(item, { rules: catalogue ? rulesFor(new Instance(catalogue, toInstance({}))) : [] });
}

export interface Validation {
  id: number;
  name: string;
  /** `unknown`: it has no graph to check, and so never passes. */
  status: "pass" | "warn" | "fail" | "unknown";
  findings: Finding[];
}

function validationOf(revision: Revision, findings: Finding[]): Validation {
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

export async function validateRevision(
  reference: string | number,
  context: InstanceContext,
  { live }: { live: boolean },
) {
  const revision = await openRevision(reference, context);
  return {
    revision,
    validation: validationOf(revision, await instanceFindings(revision.soar, revision.item, context, { live })),
  };
}
