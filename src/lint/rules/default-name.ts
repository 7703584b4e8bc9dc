import type { Rule } from "../rule.ts";
import { nameOf } from "../wording.ts";

export const defaultName: Rule = {
  name: "default-name",
  summary: "A block still has the name that the editor gave it, such as `code_1`.",
  why: "Datapaths, logs and diffs show that name, and it tells the reader nothing.",
  *check({ graph }) {
    for (const block of graph.blocks) {
      if (!block.data.advanced?.customName && /_\d+$/.test(nameOf(block)))
        yield { message: "the block has its default name; name it after what it does", block };
    }
  },
};
