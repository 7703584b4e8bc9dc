import type { Block } from "../../playbook/schema.ts";
import type { Emitter } from "../context.ts";
import { nextFunctions } from "../flow.ts";

export const emitStart: Emitter<Block<"start">> = (_block, context) => {
  const calls = nextFunctions(context).flatMap((next) => [`# call '${next}' block`, `${next}(container=container)`]);
  return [calls.length > 0 ? calls : [""]];
};
