import type { LiveRule } from "./instance.ts";
import { unknownTerms } from "./terms.ts";

export const unknownStatus: LiveRule = {
  name: "unknown-status",
  summary: "A playbook sets or tests a status that the instance lacks.",
  why: "The case keeps its old status, or the branch is never taken.",
  check: unknownTerms("statuses", "status"),
};
