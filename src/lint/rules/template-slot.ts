import { count } from "../../platform/text.ts";
import type { Rule } from "../rule.ts";
import { templatesOf } from "../templates.ts";

export const templateSlot: Rule = {
  name: "template-slot",
  summary: "A template has a slot that no parameter fills.",
  why: "Formatting raises on an index past the parameters, and a blank parameter leaves a hole in the text.",
  *check(subject) {
    for (const { block, path, slots, parameters, isRewritten } of templatesOf(subject)) {
      if (isRewritten) continue;
      for (const index of new Set(slots.map((slot) => slot.index))) {
        if (parameters[index]) continue;
        const isBlank = index < parameters.length;
        const cause = isBlank
          ? "its parameter is blank"
          : `there ${parameters.length === 1 ? "is" : "are"} ${count(parameters.length, "parameter")}`;
        yield {
          message: `the template uses {${index}}, but ${cause}; give the slot a datapath or remove it`,
          block,
          at: { jsonPath: path },
          uncertain: isBlank || parameters.length === 0,
        };
      }
    }
  },
};
