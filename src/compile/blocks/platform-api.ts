import { isOwner } from "../../playbook/block-types/utility.ts";
import { identifier } from "../../playbook/blocks.ts";
import type { Block } from "../../playbook/schema.ts";
import { type Emitter, USER_CODE } from "../context.ts";
import { directCalls } from "../flow.ts";
import { banner, call } from "../python-text.ts";
import { Reads } from "../reads.ts";

/** A utility block that calls `phantom.comment`, `phantom.pin` and the like. */
export const emitPlatformApi: Emitter<Block<"utility">> = ({ data }, context) => {
  const reads = new Reads(context);
  const calls = context.ordered(Object.keys(data.values ?? {})).map((api) => {
    const { _internal: hidden, ...values } = data.values?.[api] ?? {};
    const keywords = Object.keys(values)
      .sort()
      // Lists are left over from a custom function that was chosen earlier.
      .filter((key) => values[key] !== null && (data.utilities?.[api] || !Array.isArray(values[key])))
      .map((key) => {
        const value = values[key];
        if (isOwner(value)) return `${identifier(value.type)}=${reads.column(value.value)}`;
        const expression = Array.isArray(value)
          ? `[${value.map((item) => reads.column(item)).join(", ")}]`
          : reads.column(value);
        return `${identifier(key)}=${expression}`;
      });
    return call(
      `phantom.${identifier(api)}`,
      Array.isArray(hidden) && hidden.includes("container") && "container=container",
      ...keywords,
    );
  });
  return [
    banner(data.advanced?.description),
    ...reads.paragraphs(),
    USER_CODE,
    calls,
    data.advanced?.refreshNotableData ? ["container = phantom.get_container(container.get('id', None))"] : [],
    directCalls(context),
  ];
};
