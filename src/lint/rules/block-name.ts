import { count } from "../../platform/text.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const blockName: Rule<{ "max-words": number }> = {
  name: "block-name",
  summary: "A block does not have a custom name of a few lower-case words.",
  why: "Short names fit on the canvas and make readable datapaths.",
  options: { "max-words": 4 },
  *check({ graph }, { "max-words": most }) {
    for (const block of graph.blocks) {
      if (block.type === "start" || block.type === "end") continue;
      const name = block.data.advanced?.customName?.trim() ?? "";
      const fault =
        name === ""
          ? "the block has no custom name"
          : (name !== name.toLowerCase() || name.split(/\s+/).length > most) && `the block is named ${quoted(name)}`;
      if (fault) yield { message: `${fault}; name it in at most ${count(most, "lower-case word")}`, block };
    }
  },
};
