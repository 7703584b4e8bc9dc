import { type Filling, hasDefault } from "../../analysis/forms.ts";
import { hint } from "../../platform/hint.ts";
import { requiredParameters } from "../../playbook/blocks.ts";
import type { Block } from "../../playbook/schema.ts";
import { requiredOf } from "./catalogue.ts";
import type { Instance, LiveRule } from "./instance.ts";

export const unsetParameter: LiveRule = {
  name: "unset-parameter",
  summary: "The installed app requires a parameter that the block does not set.",
  why: "SOAR refuses the call, and the run fails with no result for later blocks to read. It applies a parameter's default only in its own forms.",
  *check({ graph }, instance) {
    for (const block of graph.blocks) {
      if (block.type !== "action") continue;
      for (const parameter of unsetIn(block, instance)) {
        const fix = hasDefault(parameter) ? defaultsFor(block, instance) : undefined;
        const remedy = fix
          ? hint`set it, or \`--fix\` writes its default, ${JSON.stringify(parameter.default)}`
          : "set it";
        yield {
          message: `"${block.data.action}" requires the parameter "${parameter.name}" on ${instance.catalogue.instance}; ${remedy}`,
          block,
          uncertain: maySetParameters(block),
          fix,
        };
      }
    }
  },
};

/** Writes the defaults of the required parameters that a block does not mention. */
export function defaultsFor(block: Block, instance: Instance): Filling | undefined {
  if (block.type !== "action" || maySetParameters(block)) return undefined;
  const required = unsetIn(block, instance).filter(
    (one) => hasDefault(one) && block.data.parameters?.[one.name] !== "",
  );
  const { connector, actionType } = block.data;
  const form = { kind: "action", app: connector ?? "", type: actionType ?? "", required } as const;
  return required.length > 0 ? { fill: block.id, form } : undefined;
}

function unsetIn(block: Block<"action">, instance: Instance) {
  const action = !block.customCode && instance.callableOf(block);
  // What the block itself records as required is checked without an instance.
  return (action ? requiredOf(action) : []).filter(
    (one) =>
      (one.default === undefined || hasDefault(one)) &&
      (block.data.parameters?.[one.name] ?? "") === "" &&
      !requiredParameters(block).includes(one.name),
  );
}

function maySetParameters({ userCode }: Block): boolean {
  return userCode?.includes("parameters") === true;
}
