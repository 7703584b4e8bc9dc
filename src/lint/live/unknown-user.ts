import type { LiveRule } from "./instance.ts";
import { unknownTerms } from "./terms.ts";

export const unknownUser: LiveRule = {
  name: "unknown-user",
  summary: "A playbook asks, or assigns the case to, a user whom the instance lacks or has switched off.",
  why: "Nobody gets the prompt, the approval or the case. An account may be shown only some of the users, so this is a warning.",
  check: unknownTerms("users", "user"),
};
