// GitLab's Code Quality report.
import { hash } from "node:crypto";
import { entryOf } from "../baseline.ts";
import { fullMessage, type Result } from "./results.ts";

const SEVERITY = { error: "major", warning: "minor", notice: "info" };

export function gitlab(results: Result[]): string {
  // GitLab pairs findings across commits by fingerprint, and shows only one of those that share it.
  const seen = new Map<string, number>();
  const issues = results
    .flatMap(({ findings }) => findings)
    .map((finding) => {
      const key = JSON.stringify([finding.file, entryOf(finding)]);
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return {
        description: fullMessage(finding),
        check_name: finding.rule,
        fingerprint: hash("sha256", `${key}${seen.get(key)}`),
        severity: SEVERITY[finding.severity],
        location: { path: finding.file, lines: { begin: finding.line } },
      };
    });
  return JSON.stringify(issues, null, 2);
}
