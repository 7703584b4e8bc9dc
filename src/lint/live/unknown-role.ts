import type { LiveRule } from "./instance.ts";
import { unknownTerms } from "./terms.ts";

export const unknownRole: LiveRule = {
  name: "unknown-role",
  summary: "A playbook asks, or assigns the case to, a role that the instance lacks.",
  why: "Nobody gets the prompt or the case.",
  check: unknownTerms("roles", "role"),
};
