// Which of `check`'s findings stop a block from being built or changed.
import { InputError } from "../platform/errors.ts";
import type { Finding } from "./rule.ts";

/** Faults of one block by itself, which no later edit elsewhere could put right. */
const BROKEN_BLOCK = new Set(["python-syntax", "malformed-datapath", "template-slot", "unsafe-text"]);

/** What was broken before does not stand in the way, even if it now goes by another name. */
export function refuseBroken(findings: Finding[], before: Finding[] = []): void {
  const tally = (list: Finding[], rule: string) => list.filter((finding) => finding.rule === rule).length;
  const fresh = findings
    .filter(({ rule }) => BROKEN_BLOCK.has(rule) && tally(findings, rule) > tally(before, rule))
    .filter(({ block, message }) => !before.some((old) => old.block === block && old.message === message));
  if (fresh.length === 0) return;
  const waivable = fresh.find(({ severity }) => severity !== "error");
  const wayOut = waivable ? [`If it is meant, put "soarctl-ignore ${waivable.rule}: REASON" in the block's note.`] : [];
  throw new InputError([...fresh.map(findingText), ...wayOut].join("\n"));
}

/** Without a file and line, which mean nothing for a block that is in no file yet. */
export function findingText({ block, message, rule }: Omit<Finding, "file" | "line">): string {
  return `${block ?? "playbook"}: ${message} [${rule}]`;
}
