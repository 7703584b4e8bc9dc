import type { Block } from "../../playbook/schema.ts";
import { type Emitter, USER_CODE } from "../context.ts";
import { portDictionary } from "../ports.ts";

export const emitEnd: Emitter<Block<"end">> = (_block, context) => {
  const outputs = (context.graph.playbook.coa.output_spec ?? []).filter(({ name }) => name);
  if (outputs.length === 0) return [USER_CODE];
  return [
    ...portDictionary("output", outputs, context),
    USER_CODE,
    ["phantom.save_playbook_output_data(output=output)"],
  ];
};
