import { unsafeTextIn } from "../../compile/blockers.ts";
import type { Rule } from "../rule.ts";

export const unsafeText: Rule = {
  name: "unsafe-text",
  summary: "A name or text that the editor would turn into broken or different code.",
  why: "The editor pastes names, assets and approvers into the Python unescaped, so a quote or line break in one becomes code.",
  check: ({ compiled }) => unsafeTextIn(compiled),
};
