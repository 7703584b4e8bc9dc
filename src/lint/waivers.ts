// `soarctl-ignore RULE: reason`. It is kept where the editor keeps what people write: in notes and in code comments.

import type { Code } from "../analysis/code.ts";
import { blockPath } from "../playbook/references.ts";
import { inCode } from "./reports.ts";
import type { Files, Report } from "./rule.ts";

export interface Waiver extends Pick<Report, "block" | "at"> {
  rule: string;
  /** Without one, nothing is waived. */
  reason: string;
}

const MARK = "soarctl-ignore";
const WAIVER = new RegExp(`${MARK} +([\\w-]+):?(.*)`, "g");

export function waiversIn({ playbook, document }: Files, code: Code[]): Waiver[] {
  const waivers: Waiver[] = [];
  const add = (text: string | null | undefined, placeOf: (offset: number) => Pick<Report, "block" | "at">) => {
    if (!text?.includes(MARK)) return;
    for (const { 1: rule = "", 2: reason = "", index } of text.matchAll(WAIVER))
      waivers.push({ ...placeOf(index), rule, reason: reason.trim() });
  };
  // A classic playbook keeps its notes in the same place.
  const notes = ((playbook ?? document) as { coa?: { data: { notes?: unknown } } } | undefined)?.coa?.data?.notes;
  if (typeof notes === "string") add(notes, () => ({ at: { jsonPath: ["coa", "data", "notes"] } }));
  for (const block of Object.values(playbook?.coa.data.nodes ?? {})) {
    for (const field of ["note", "description"] as const)
      add(block.data.advanced?.[field], () => ({
        block,
        at: { jsonPath: blockPath(block, "data", "advanced", field) },
      }));
  }
  for (const { snippets } of code)
    for (const snippet of snippets) add(snippet.text, (offset) => inCode(snippet, offset, ""));
  return waivers;
}

/** A comment covers its line and the next, a block's note the block, and the playbook's notes the playbook. */
export function waives({ rule, reason, block, at }: Waiver, ruleName: string, report: Report): boolean {
  if (rule !== ruleName || reason === "") return false;
  if (!at || !("snippet" in at)) return !block || block === report.block;
  const place = report.at;
  return !!place && "snippet" in place && place.snippet === at.snippet && [0, 1].includes(place.line - at.line);
}
