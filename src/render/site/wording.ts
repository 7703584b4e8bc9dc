// How a subject reads wherever it is mentioned.
import { count, shorten } from "../../platform/text.ts";
import type { Tone } from "../page/parts.ts";
import { joined, type Words } from "./document.ts";
import type { Finding, Subject, SubjectKind, Tests } from "./subjects.ts";

const OPENING_LENGTH = 200;

export const SEVERITY_TONES: Record<string, Tone> = { error: "bad", warning: "warn", notice: "plain" };

export function nounOf(kind: SubjectKind): string {
  return kind.slice(0, -1);
}

export function isCallable({ kind }: Subject): boolean {
  return kind === "playbooks" || kind === "functions";
}

export function linkTo({ name, page, isMissing }: Subject): Words {
  return [{ link: name, page }, isMissing && [" ", { badge: "missing", tone: "bad" }]];
}

/** The start of a description, on one line and cut between words. */
export function openingOf(text: string): string {
  const line = text.replace(/\s+/g, " ");
  return line.length <= OPENING_LENGTH ? line : shorten(line, OPENING_LENGTH).replace(/[,.:;]? \S*$/, "…");
}

/** Empty at the top. */
export function folderOf({ file = "" }: Subject): string {
  return file.slice(0, file.lastIndexOf("/") + 1);
}

export function findingBadges(findings: Finding[]): Words {
  const badges = Object.entries(SEVERITY_TONES).map(([severity, tone]) => {
    const total = findings.filter((finding) => finding.severity === severity).length;
    return total > 0 && { badge: count(total, severity), tone };
  });
  return joined(badges, " ");
}

export function testsState(tests: Tests | undefined): "none" | "not run" | "passing" | "failing" {
  if (!tests) return "none";
  if (tests.isBroken || tests.cases.some(({ status }) => status === "fail" || status === "error")) return "failing";
  return tests.coverage ? "passing" : "not run";
}

export function testsBadge(tests: Tests | undefined): Words {
  if (!tests) return undefined;
  const state = testsState(tests);
  const total = count(tests.cases.length, "test");
  if (state === "not run") return { badge: total };
  if (state === "passing") return { badge: `${total} passing`, tone: "good" };
  const failing = tests.cases.filter(({ status }) => status === "fail" || status === "error").length;
  return { badge: failing > 0 ? `${failing} of ${total} failing` : "broken test file", tone: "bad" };
}
