import { flowsOf } from "./flows.ts";
import { choices, type LiveRule } from "./instance.ts";

export const unlistedOutput: LiveRule = {
  name: "unlisted-output",
  summary: "A datapath reads a field that the installed action or custom function does not declare.",
  why: "A missing field reads as None, so a condition is never met or an action is skipped. Some apps do give more than they declare.",
  *check(subject, instance) {
    for (const { block, reference, producer, path, output } of flowsOf(subject, instance)) {
      if (output) continue;
      const known = producer.outputs.map(({ name }) => name);
      yield {
        message: `"${producer.name}" declares no output "${path}"${choices(path, known, "check the datapath against a real result")}`,
        block,
        at: { jsonPath: reference.path },
      };
    }
  },
};
