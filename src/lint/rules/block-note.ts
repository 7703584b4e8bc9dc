import type { Rule } from "../rule.ts";

export const blockNote: Rule = {
  name: "block-note",
  summary: "An action, code, utility, filter, decision, format or prompt block has no note.",
  why: "The note is what the canvas shows of a block's purpose.",
  *check({ graph }) {
    for (const block of graph.blocks) {
      if (!["start", "end", "playbook"].includes(block.type) && !block.data.advanced?.note?.trim())
        yield { message: "the block has no note; say what it is for", block };
    }
  },
};
