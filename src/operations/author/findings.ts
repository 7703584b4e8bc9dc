// `check`'s findings, as authoring results carry them.
import type { Finding } from "../../lint/rule.ts";
import { InputError } from "../../platform/errors.ts";
import type { Style } from "../../platform/terminal.ts";

/** Faults of one block by itself, which no later edit elsewhere could put right. */
const BROKEN_BLOCK = new Set(["python-syntax", "malformed-datapath", "template-slot", "template-brace", "unsafe-text"]);

/** Refuses a change that breaks a block. What was broken before does not stand in the way. */
export function refuseBroken(findings: Finding[], before: Finding[] = []): void {
  const tally = (list: Finding[], rule: string) => list.filter((finding) => finding.rule === rule).length;
  const broken = findings.filter(({ rule }) => BROKEN_BLOCK.has(rule) && tally(findings, rule) > tally(before, rule));
  const fresh = broken.filter(
    ({ block, message }) => !before.some((old) => old.block === block && old.message === message),
  );
  if (fresh.length > 0)
    throw new InputError(
      fresh.map(({ block, message, rule }) => `${block ?? "playbook"}: ${message} [${rule}]`).join("\n"),
    );
}

/** Without a file and line, which mean nothing for a block that is in no file yet. */
export function findingText({ severity, block, message, rule }: Omit<Finding, "file" | "line">, style: Style): string {
  const paint = { error: style.bad, warning: style.warn, notice: style.dim }[severity];
  return `${paint(severity)} ${block ? `${style.name(block)}: ` : ""}${message} ${style.dim(`[${rule}]`)}`;
}
