import { blockPath } from "../../playbook/references.ts";
import { choices, type Instance, type LiveRule } from "./instance.ts";

export const unknownAction: LiveRule = {
  name: "unknown-action",
  summary: "The app behind a block's asset has no such action.",
  why: "The action cannot start, so the run fails at that block.",
  *check({ graph }, instance) {
    for (const block of graph.blocks) {
      if (block.type !== "action" || !block.data.action) continue;
      for (const message of faultsOf(block.data.action, instance.appsOf(block)))
        yield { message, block, at: { jsonPath: blockPath(block, "data", "action") } };
    }
  },
  checkClassic: ({ action, assets, report }, instance) =>
    action ? faultsOf(action, instance.appsBehind(assets)).map(report) : [],
};

function faultsOf(action: string, apps: ReturnType<Instance["appsOf"]>): string[] {
  return apps.flatMap((app) => {
    const known = app.actions.map(({ name }) => name);
    const remedy = "upgrade the app, or choose another action";
    return known.includes(action)
      ? []
      : `the app ${app.name} has no action "${action}"${choices(action, known, remedy)}`;
  });
}
