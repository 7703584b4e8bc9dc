import { type Port, sharedTypes } from "./catalogue.ts";
import { flowsOf } from "./flows.ts";
import type { LiveRule } from "./instance.ts";

export const typeMismatch: LiveRule = {
  name: "type-mismatch",
  summary: "An output is passed to a parameter that takes another type, such as a hash where an IP address belongs.",
  why: "The app rejects the value, or acts on the wrong thing.",
  *check(subject, instance) {
    for (const { block, reference, output } of flowsOf(subject, instance)) {
      if (!output?.exact || reference.use !== "parameter") continue;
      const parameter = instance.callableOf(block)?.parameters.find(({ name }) => name === reference.field);
      const clash = parameter && clashBetween(output.port, parameter);
      if (!clash) continue;
      yield {
        message: `"${reference.value}" gives ${clash[0]}, but the parameter "${parameter.name}" takes ${clash[1]}; choose another output`,
        block,
        at: { jsonPath: reference.path },
      };
    }
  },
};

function clashBetween(output: Port, parameter: Port): [given: string, taken: string] | undefined {
  if (sharedTypes(output, parameter)?.length === 0)
    return [output.contains.join(" or "), parameter.contains.join(" or ")];
  // Apps declare `string` for almost anything, so only numbers and booleans are held against each other.
  const types = [output.type, parameter.type];
  return types.includes("numeric") && types.includes("boolean") ? (types as [string, string]) : undefined;
}
