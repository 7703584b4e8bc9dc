// `soarctl-ignore RULE: reason`. It is kept where the editor keeps what people write: in notes and in code comments.
import type { JsonPath } from "../playbook/json.ts";
import { blockPath } from "../playbook/references.ts";
import type { Block } from "../playbook/schema.ts";
import { type Code, inCode } from "./code.ts";
import type { Files, Report } from "./rule.ts";

export interface Waiver extends Pick<Report, "block" | "at"> {
  rule: string;
  /** Without one, nothing is waived. */
  reason: string;
}

const MARK = "soarctl-ignore";
const WAIVER = new RegExp(`${MARK} +([\\w-]+):?(.*)`, "g");

export function waiversIn({ playbook, json = "", python = "" }: Files, code: Code[]): Waiver[] {
  if (!json.includes(MARK) && !python.includes(MARK)) return [];
  const parse = (text: string | null | undefined, place: (offset: number) => Pick<Report, "block" | "at">) =>
    [...(text ?? "").matchAll(WAIVER)].map(({ 1: rule = "", 2: reason = "", index }) => ({
      ...place(index),
      rule,
      reason: reason.trim(),
    }));
  const inNote = (text: string | null | undefined, jsonPath: JsonPath, block?: Block) =>
    parse(text, () => ({ block, at: { jsonPath } }));
  return [
    ...inNote(playbook?.coa.data.notes, ["coa", "data", "notes"]),
    ...Object.values(playbook?.coa.data.nodes ?? {}).flatMap((block) =>
      (["note", "description"] as const).flatMap((field) =>
        inNote(block.data.advanced?.[field], blockPath(block, "data", "advanced", field), block),
      ),
    ),
    ...code
      .flatMap(({ snippets }) => snippets)
      .flatMap((snippet) => parse(snippet.text, (offset) => inCode(snippet, offset, ""))),
  ];
}

/** A comment covers its line and the next, a block's note the block, and the playbook's notes the playbook. */
export function waives({ rule, reason, block, at }: Waiver, ruleName: string, report: Report): boolean {
  if (rule !== ruleName || reason === "") return false;
  if (!at || !("snippet" in at)) return !block || block === report.block;
  const place = report.at;
  return !!place && "snippet" in place && place.snippet === at.snippet && [0, 1].includes(place.line - at.line);
}
