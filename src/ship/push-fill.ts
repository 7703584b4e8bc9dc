// A block that was written without its form is filled from the instance before it is sent.
import { type Filling, whatIsMissing } from "../analysis/forms.ts";
import { EditRefused, editPair } from "../author/edit-pair.ts";
import { fillBlock } from "../author/fill.ts";
import type { Instance } from "../lint/live/instance.ts";
import { defaultsFor } from "../lint/live/unset-parameter.ts";
import { blocksOf } from "../playbook/blocks.ts";
import type { Block } from "../playbook/schema.ts";
import { isUnderstood } from "../playbook/shape.ts";
import type { PlaybookOrFunction } from "../sources/playbook-or-function.ts";

export interface Filled {
  item: PlaybookOrFunction;
  /** The names of the blocks that were filled. */
  blocks: string[];
}

/** Undefined if there is nothing to fill. A playbook with drift is left as it is, for the check to refuse. */
export function filledFrom(instance: Instance, item: PlaybookOrFunction): Filled | undefined {
  if (item.kind !== "playbook") return undefined;
  const fillings = blocksOf(item.playbook).flatMap((block) => fillingOf(block, instance) ?? []);
  if (fillings.length === 0) return undefined;
  try {
    const { playbook, json, python } = editPair(item, (draft) => {
      for (const filling of fillings) fillBlock(draft, filling);
    });
    const blocks = fillings.flatMap(({ fill }) => playbook.coa.data.nodes[fill]?.data.functionName ?? []);
    return json === item.json ? undefined : { item: { ...item, playbook, json, python }, blocks };
  } catch (error) {
    if (error instanceof EditRefused) return undefined;
    throw error;
  }
}

function fillingOf(block: Block, instance: Instance): Filling | undefined {
  if (!isUnderstood(block)) return undefined;
  const form = instance.formOf(block);
  return form && whatIsMissing(block, form) ? { fill: block.id, form, overrules: true } : defaultsFor(block, instance);
}
