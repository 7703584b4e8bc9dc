import type { Rule } from "../rule.ts";

export const takenOverCode: Rule = {
  name: "taken-over-code",
  summary: "Generated code was edited, so that a block or the whole file is custom code.",
  why: "The editor no longer updates it, so the canvas can show one thing while another runs.",
  *check({ graph, playbook }) {
    if (playbook.coa.data.customCode)
      yield {
        message: "the whole file is custom code; rebuild it from blocks",
        at: { jsonPath: ["coa", "data", "customCode"] },
      };
    for (const block of graph.blocks) {
      if (block.customCode || block.joinCustomCode)
        yield {
          message: "its generated code was edited; revert that, and keep your lines between the Custom Code markers",
          block,
        };
    }
  },
};
