import type { LiveRule } from "./instance.ts";
import { unknownTerms } from "./terms.ts";

export const unknownWorkbook: LiveRule = {
  name: "unknown-workbook",
  summary: "A playbook adds a workbook that the instance lacks.",
  why: "The call fails, so the event is not promoted and gets no tasks.",
  check: unknownTerms("workbooks", "workbook"),
};
