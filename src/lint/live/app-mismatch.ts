import { type ActionForm, actionFormIn, isIncompleteAction, isSameApp } from "../../analysis/forms.ts";
import { hint } from "../../platform/hint.ts";
import { blockPath } from "../../playbook/references.ts";
import type { LiveRule } from "./instance.ts";

export const appMismatch: LiveRule = {
  name: "app-mismatch",
  summary: "An action block records another app than the one behind its asset, or another type of action.",
  why: "The editor shows the wrong form, and the block's required parameters are not the action's. Details that were copied from another playbook can be wrong in this way.",
  *check({ graph }, instance) {
    for (const block of graph.blocks) {
      const form = instance.formOf(block);
      if (block.type !== "action" || form?.kind !== "action" || !form.type || isIncompleteAction(block)) continue;
      const difference = differenceBetween(actionFormIn(block), form);
      if (!difference) continue;
      yield {
        message: hint`the block records ${difference[0]}, but on ${instance.catalogue.instance} it is ${difference[1]}; choose another asset, or take the instance's with \`--fix\``,
        block,
        at: { jsonPath: blockPath(block, "data", "connector") },
        fix: { fill: block.id, form, overrules: true },
      };
    }
  },
};

function differenceBetween(own: ActionForm, real: ActionForm): [own: string, real: string] | undefined {
  // An app may be renamed, and a clone of one keeps its actions under another id, so neither tells by itself.
  const haveGuids = typeof own.appId === "string" && typeof real.appId === "string";
  if (haveGuids && !isSameApp(own, real) && own.app !== real.app) return [`the app ${own.app}`, real.app];
  return own.type === real.type ? undefined : [`the action's type as "${own.type}"`, `"${real.type}"`];
}
