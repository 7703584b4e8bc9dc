import { mismatchesIn } from "../../analysis/mismatches.ts";
import { takenOverIn } from "../../analysis/taken-over.ts";
import type { Rule } from "../rule.ts";

export const codeMismatch: Rule = {
  name: "code-mismatch",
  summary: "A function that was taken over does something else than the canvas shows.",
  why: "The hand-written code is what runs. An edge that it does not follow, such as one to an approval, or an asset that it does not use, misleads everyone who reads the canvas.",
  *check({ playbook, graph, compiled, code }) {
    const file = playbook.coa.data.customCode;
    for (const own of takenOverIn(playbook, compiled.state)) {
      const snippet = code.snippets.find(({ source }) => file || ("name" in source && source.name === own.name));
      const start = file ? Math.max(0, file.indexOf(own.text)) : 0;
      for (const { message, withoutValues = message, offset } of mismatchesIn(own, graph)) {
        const worded = (what: string) =>
          `the hand-written \`${own.name}\` ${what}; change the code, or make the canvas agree`;
        const line = (file ?? own.text).slice(0, start + offset).split("\n").length;
        yield {
          message: worded(message),
          messageWithoutValues: worded(withoutValues),
          block: snippet?.block,
          at: snippet && { snippet, line },
        };
      }
    }
  },
};
