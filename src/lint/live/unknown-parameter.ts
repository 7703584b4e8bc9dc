import { slotsOf } from "../../playbook/references.ts";
import { choices, type LiveRule } from "./instance.ts";

export const unknownParameter: LiveRule = {
  name: "unknown-parameter",
  summary: "A block sets a parameter that the installed action or custom function does not have.",
  why: "The value is dropped, so the call does not do what the graph says.",
  *check({ graph, playbook }, instance) {
    for (const block of graph.blocks) {
      const callable = instance.callableOf(block);
      if (!callable || (block.type !== "action" && block.type !== "utility")) continue;
      const known = callable.parameters.map(({ name }) => name);
      const given = new Map(slotsOf(playbook, block).map(({ field, path }) => [field, path]));
      for (const [field, jsonPath] of given) {
        if (field === undefined || known.includes(field)) continue;
        yield {
          message: `"${callable.name}" has no parameter "${field}"${choices(field, known, "rename or remove it")}`,
          block,
          at: { jsonPath },
        };
      }
    }
  },
};
