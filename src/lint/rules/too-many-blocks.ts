import { count } from "../../platform/text.ts";
import type { Rule } from "../rule.ts";

export const tooManyBlocks: Rule<{ max: number }> = {
  name: "too-many-blocks",
  summary: "A playbook has too many blocks, Start and End aside.",
  why: "A large canvas is hard to review and its parts cannot be reused.",
  options: { max: 20 },
  *check({ graph }, { max }) {
    const total = graph.blocks.filter(({ type }) => type !== "start" && type !== "end").length;
    if (total > max)
      yield { message: `there are more than ${count(max, "block")}; move some of the ${total} into a child playbook` };
  },
};
