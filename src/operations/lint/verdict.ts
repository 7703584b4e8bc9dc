import type { Finding } from "../../lint/rule.ts";
import type { Loaded } from "../../sources/load.ts";
import type { Project } from "./project.ts";
import type { Verdict } from "./report.ts";
import type { Target } from "./targets.ts";

/** All of them, those in the baseline included. */
export function findingsOf(loaded: Loaded, { path, place, home }: Target, project: Project): Finding[] {
  return project.allFindings({ ...loaded, graphOnly: loaded.pair.origin === "stdin" }, path, place, home);
}

/** `shown` are those of `all` that no baseline hides. A sound custom function is not listed, unless it was named. */
export function verdictOf(loaded: Loaded, all: Finding[], shown: Finding[], strict = false): Verdict | undefined {
  const isFunction = loaded.kind === "function";
  if (isFunction && shown.length === 0 && !loaded.pair.named) return undefined;
  const fails = shown.some(({ severity }) => severity === "error" || (strict && severity === "warning"));
  const known = all.length - shown.length;
  return {
    ...(isFunction && { kind: "function" }),
    status: fails ? "fail" : "pass",
    findings: shown,
    ...(known > 0 && { known }),
  };
}
