import { count } from "../../platform/text.ts";
import { parseDatapath, withPath } from "../../playbook/datapath.ts";
import { readsOfKind } from "../datapaths.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import type { Read } from "../subject.ts";
import { choice, nameOf, quoted } from "../wording.ts";

export const unknownAnswer: Rule = {
  name: "unknown-answer",
  summary: "A prompt is read for an answer that it does not ask for or offer.",
  why: "The answer is None or never equal, so an approval is ignored or a refusal passes.",
  *check(subject) {
    for (const { read, producer } of readsOfKind(subject, "action_result")) {
      const [, number] = /^summary\.responses\.(\d+)$/.exec(read.datapath.path) ?? [];
      if (producer.type !== "prompt" || producer.customCode || number === undefined) continue;
      const questions = producer.data.responses ?? [];
      // A prompt with no question still takes one answer.
      if (Number(number) >= Math.max(1, questions.length)) {
        const last = withPath(read.datapath, `summary.responses.${Math.max(0, questions.length - 1)}`);
        yield onField(
          read,
          `${quoted(read.value)} reads answer ${number}, but ${nameOf(producer)} asks ${count(questions.length, "question")}, counted from 0; the last is ${quoted(last)}`,
        );
        continue;
      }
      const { responseType = "", responseOptions } = questions[Number(number)] ?? {};
      const offered = /message|range/i.test(responseType ?? "") ? [] : (responseOptions ?? []).map(String);
      const expected = comparedWith(read);
      const fold = (text: string) => (read.block.data.advanced?.case_sensitive === false ? text.toLowerCase() : text);
      if (offered.length > 0 && expected && !offered.map(fold).includes(fold(expected)))
        yield onField(
          read,
          `the answer is compared with ${quoted(expected)}, which ${nameOf(producer)} does not offer; ${choice(expected, offered, "add that option")}`,
          { uncertain: true },
        );
    }
  },
};

/** The literal that a condition tests a datapath to be equal or unequal to. */
function comparedWith({ block, path, use }: Read): string | undefined {
  if (use !== "condition" || (block.type !== "decision" && block.type !== "filter")) return undefined;
  const [index, , at, side] = path.slice(-4) as [number, string, number, string];
  const { param, op, value } = block.data.conditions?.[index]?.comparisons?.[at] ?? {};
  const other = side === "param" ? value : param;
  return (op === "==" || op === "!=") && typeof other === "string" && other !== "None" && !parseDatapath(other)
    ? other
    : undefined;
}
