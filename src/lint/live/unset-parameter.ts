import { requiredParameters } from "../../playbook/blocks.ts";
import type { LiveRule } from "./instance.ts";

export const unsetParameter: LiveRule = {
  name: "unset-parameter",
  summary: "The installed app requires a parameter that the block does not set.",
  why: "SOAR refuses the call, and the run fails with no result for later blocks to read.",
  *check({ graph }, instance) {
    for (const block of graph.blocks) {
      if (block.type !== "action" || block.customCode) continue;
      for (const { name, required } of instance.callableOf(block)?.parameters ?? []) {
        const isSet = (block.data.parameters?.[name] ?? "") !== "";
        // What the block itself records as required is checked without an instance.
        if (!required || isSet || requiredParameters(block).includes(name)) continue;
        yield {
          message: `"${block.data.action}" requires the parameter "${name}" on ${instance.catalogue.instance}; set it`,
          block,
          // Custom code can fill the parameters in.
          uncertain: block.userCode?.includes("parameters") === true,
        };
      }
    }
  },
};
