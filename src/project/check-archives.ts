// An export often lies beside the files that it was packed from. Its findings are theirs, and are said once.
import type { Finding } from "../lint/rule.ts";
import { count } from "../platform/text.ts";
import type { SourceContext } from "../sources/context.ts";
import { ARCHIVE } from "../sources/pair.ts";
import type { Entry } from "./batch.ts";

const keyOf = (name: string, { rule, severity, block, message }: Finding) =>
  JSON.stringify([name, rule, severity, block, message]);

/** An archived playbook keeps the findings that its namesake outside lacks, and is left out if it only repeats them. */
export function withoutArchivedCopies<Result extends { findings: Finding[] }>(
  entries: Entry<Result>[],
  { remark }: SourceContext,
): Entry<Result>[] {
  const isArchived = ({ path }: Entry<Result>) => ARCHIVE.test(path);
  if (!entries.some(isArchived)) return entries;
  const said = new Set(
    entries.flatMap((entry) =>
      "findings" in entry && !isArchived(entry) ? entry.findings.map((finding) => keyOf(entry.name, finding)) : [],
    ),
  );
  let repeated = 0;
  const kept = entries.flatMap((entry) => {
    if (!isArchived(entry) || !("findings" in entry) || entry.findings.length === 0) return [entry];
    const findings = entry.findings.filter((finding) => !said.has(keyOf(entry.name, finding)));
    repeated += entry.findings.length - findings.length;
    return findings.length > 0 ? [{ ...entry, findings }] : [];
  });
  if (repeated > 0) remark(`Left out ${count(repeated, "finding")} that archives share with their sources.`);
  return kept;
}
