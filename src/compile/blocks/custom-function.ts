import { isOwner } from "../../playbook/block-types/utility.ts";
import { calleeOf } from "../../playbook/blocks.ts";
import type { Block } from "../../playbook/schema.ts";
import { type Emitter, USER_CODE } from "../context.ts";
import { linkToArtifacts, parameterList } from "../fan-out.ts";
import { callbackArguments } from "../flow.ts";
import { loopSetup } from "../loop.ts";
import { banner, call, quote } from "../python-text.ts";
import { Reads } from "../reads.ts";

/** A utility block that calls a custom function. */
export const emitCustomFunction: Emitter<Block<"utility">> = (block, context) => {
  const { advanced, customFunction, utilities } = block.data;
  const callee = calleeOf(block);
  const values = block.data.values?.[customFunction?.name ?? ""] ?? {};
  const fields = utilities?.[customFunction?.name ?? ""]?.fields ?? [];
  const listInputs = new Set(fields.filter(({ inputType }) => inputType === "list").map(({ name }) => name));

  const reads = new Reads(context);
  const entries = context.ordered(Object.keys(values)).map((key) => {
    const stored = values[key];
    if (stored === null) return `${quote(key)}: None,`;
    const items = (Array.isArray(stored) ? stored : [isOwner(stored) ? stored.value : stored]).filter(
      (item) => item !== "" && item !== null,
    );
    const expressions = items.map((item) => (listInputs.has(key) ? reads.column(item) : reads.cell(item)));
    const isList = Array.isArray(stored) && (items.length > 1 || (items.length === 1 && !reads.datapathIn(items[0])));
    return `${quote(key)}: ${isList ? `[${expressions.join(", ")}]` : (expressions[0] ?? "None")},`;
  });
  linkToArtifacts(reads, context);

  const run = call(
    "phantom.custom_function",
    `custom_function=${quote(callee ?? "")}`,
    `parameters=parameters, name=${quote(context.name)}`,
    callbackArguments(context),
  );
  return [
    banner(advanced?.description),
    ...reads.paragraphs(),
    ...(entries.length > 0 ? parameterList(context, reads, entries) : [["parameters = [{}]"]]),
    ...loopSetup(context),
    USER_CODE,
    [run],
  ];
};
