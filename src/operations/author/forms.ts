// Where the commands that write blocks look for their forms.
import * as z from "zod";
import type { Context } from "../../gate/operation.ts";
import type { InstanceForms } from "../../project/find-forms.ts";

export const catalogue = z
  .string()
  .optional()
  .describe("Fill blocks from this file of `soar catalogue save`, and ask no instance.");

/** Nothing is loaded, and no config is read, until a block needs its form. */
export function instanceFormsFor(
  context: Context,
  options: { catalogue?: string; readsFiles?: boolean },
): InstanceForms {
  let forms: InstanceForms | undefined;
  return async (folder, blocks) => {
    forms ??= (await import("../../ship/instance-forms.ts")).instanceForms(context, options);
    return forms(folder, blocks);
  };
}
