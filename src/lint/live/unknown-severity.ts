import type { LiveRule } from "./instance.ts";
import { unknownTerms } from "./terms.ts";

export const unknownSeverity: LiveRule = {
  name: "unknown-severity",
  summary: "A playbook sets or tests a severity that the instance lacks.",
  why: "The case keeps its old severity, or the branch is never taken.",
  check: unknownTerms("severities", "severity"),
};
