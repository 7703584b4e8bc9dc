import { resolveCall } from "../../analysis/callees.ts";
import { type Form, type FormSource, hasOwnCode, whatIsMissing } from "../../analysis/forms.ts";
import { hint } from "../../platform/hint.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Report, Rule, Subject } from "../rule.ts";

export const incompleteBlock: Rule = {
  name: "incomplete-block",
  summary: "A block lacks what the editor would have copied into it from its action, custom function or child.",
  why: "The editor cannot show its form, an action runs even for rows that lack a required value, and a list arrives one item at a time.",
  check: (subject) => incompleteBlocks(subject),
};

/** `onInstance` gives the forms that are known for sure. */
export function* incompleteBlocks({ graph, library }: Subject, onInstance?: FormSource): Iterable<Report> {
  for (const block of graph.blocks) {
    const callee = block.type === "playbook" || block.type === "utility" ? resolveCall(block, library) : undefined;
    const form = (callee?.certain && callee.form) || onInstance?.(block);
    const missing = whatIsMissing(block, form);
    if (!missing) continue;
    if (form?.kind === "function" && hasOwnCode(block))
      yield { message: `${missing}; name it in list_inputs, and see to the block's custom code`, block };
    else if (form?.kind === "action" && !form.type)
      yield { message: `${missing}, and the app ${form.app} has no such action; choose another`, block };
    else if (form && !lacksOnlyUnknownId(block, form))
      yield { message: hint`${missing}; \`--fix\` fills it`, block, fix: { fill: block.id, form, overrules: true } };
    else
      yield {
        message: hint`${missing}; \`soarctl check --live --fix\` or \`soarctl push\` fills it from an instance that has the asset`,
        block,
      };
  }
}

/** An earlier catalogue has no ids of apps. */
function lacksOnlyUnknownId(block: Block, form: Form): boolean {
  return (
    block.type === "action" &&
    form.kind === "action" &&
    !form.appId &&
    !!block.data.connector &&
    !!block.data.actionType
  );
}
