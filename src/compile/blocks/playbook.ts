import { calleeOf, identifier } from "../../playbook/blocks.ts";
import type { Block } from "../../playbook/schema.ts";
import { type Emitter, USER_CODE } from "../context.ts";
import { callbackArguments, directCalls } from "../flow.ts";
import { loopSetup } from "../loop.ts";
import { portDictionary } from "../ports.ts";
import { banner, call, quote } from "../python-text.ts";

export const emitPlaybook: Emitter<Block<"playbook">> = (block, context) => {
  const { advanced, synchronous } = block.data;
  const inputs = block.data.inputs ?? {};
  const named = context.ordered(Object.keys(inputs).filter(Boolean)).map((name) => ({ ...inputs[name], name }));
  // An input that the child renamed may be stored twice, under spellings with one Python name. The later one counts.
  const ports = [...new Map(named.map((port) => [identifier(port.name), port])).values()];
  const takesInputs = ports.length > 0 || block.data.playbookType === "data";
  const child = quote(calleeOf(block) ?? "local/playbook");
  const run = call(
    "phantom.playbook",
    child,
    "container=container",
    synchronous && `name=${quote(context.name)}`,
    synchronous && callbackArguments(context),
    takesInputs && "inputs=inputs",
  );
  return [
    banner(advanced?.description),
    ...(takesInputs ? portDictionary("inputs", ports, context) : []),
    ...loopSetup(context),
    USER_CODE,
    [`# call playbook ${child}, returns the playbook_run_id`, `playbook_run_id = ${run}`],
    synchronous ? [] : directCalls(context),
  ];
};
