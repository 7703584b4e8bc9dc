// The findings that a repository already had when it adopted `check`. They are known by what they say, not by their line.
import { hash } from "node:crypto";
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { VERSION } from "../platform/version.ts";
import { type Checked, is, listOf, record, string, tableOf, text } from "../playbook/checks.ts";
import { parseJson } from "../playbook/parse.ts";
import type { Finding } from "./rule.ts";

const entry = record({ rule: string, block: text, fault: string });
const BASELINE = record({
  version: is<1>("1, the version that this soarctl reads", (value) => value === 1),
  /** The release that wrote it. */
  soarctl: string,
  playbooks: tableOf(listOf(entry)),
});

export type Baseline = Checked<typeof BASELINE>;
type Entry = Checked<typeof entry>;

export function parseBaseline(json: string, file: string): Baseline {
  const content = parseJson(json, file);
  const fault = BASELINE(content);
  if (!fault) return content as Baseline;
  throw new InputError(
    hint`${file}: ${fault.path.join(".") || "the baseline"}: expected ${fault.expected}. Restore it from git, or delete it and run \`soarctl check --update-baseline\`.`,
  );
}

export function baselineText(playbooks: Baseline["playbooks"]): string {
  const sorted = Object.entries(playbooks)
    .filter(([, entries]) => entries.length > 0)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return `${JSON.stringify({ version: 1, soarctl: VERSION, playbooks: Object.fromEntries(sorted) }, null, 2)}\n`;
}

/** The remedy is left out, since it changes with the blocks that are there to suggest. */
export function entryOf({ rule, block, message }: Finding): Entry {
  return { rule, block, fault: hash("sha256", message.split("; ", 1)[0] as string).slice(0, 16) };
}

/** Of the paths whose files are gone, the one that these findings show to be this playbook's earlier name. */
export function earlierPath(
  findings: Finding[],
  { playbooks }: Baseline,
  gone: string[],
  path: string,
): string | undefined {
  const own = new Set(findings.map((finding) => JSON.stringify(entryOf(finding))));
  const fileName = (of: string) => of.slice(of.lastIndexOf("/") + 1);
  const likenessOf = (candidate: string) => {
    const entries = playbooks[candidate] ?? [];
    const shared = entries.filter(({ rule, block, fault }) => own.has(JSON.stringify({ rule, block, fault })));
    // Unrelated playbooks can share a finding that names no block.
    const isTelling =
      shared.some(({ block }) => block) ||
      fileName(candidate) === fileName(path) ||
      (shared.length === entries.length && shared.length === findings.length);
    return isTelling ? shared.length / entries.length : 0;
  };
  const [best] = gone
    .map((candidate) => ({ candidate, likeness: likenessOf(candidate) }))
    .sort((a, b) => b.likeness - a.likeness);
  return best && best.likeness > 0 ? best.candidate : undefined;
}

/** The findings that the baseline does not hold. Each entry stands for one finding. */
export function newFindings(findings: Finding[], { soarctl, playbooks }: Baseline, path: string): Finding[] {
  const without = (rest: Finding[], entries: Entry[], keyOf: (entry: Entry) => string) => {
    const unused = new Map<string, Entry[]>();
    for (const entry of entries) unused.set(keyOf(entry), [...(unused.get(keyOf(entry)) ?? []), entry]);
    return {
      rest: rest.filter((finding) => !unused.get(keyOf(entryOf(finding)))?.pop()),
      unused: [...unused.values()].flat(),
    };
  };
  const placeOf = ({ rule, block }: Entry) => `${rule} ${block ?? ""}`;
  const entries = Object.hasOwn(playbooks, path) ? (playbooks[path] as Entry[]) : [];
  const { rest, unused } = without(findings, entries, (entry) => `${placeOf(entry)} ${entry.fault}`);
  // Another release may word the same finding differently.
  return soarctl === VERSION ? rest : without(rest, unused, placeOf).rest;
}
