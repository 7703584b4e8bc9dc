import { blockPath } from "../../playbook/references.ts";
import { choices, type LiveRule } from "./instance.ts";

export const unknownAction: LiveRule = {
  name: "unknown-action",
  summary: "The app behind a block's asset has no such action.",
  why: "The action cannot start, so the run fails at that block.",
  *check({ graph }, instance) {
    for (const block of graph.blocks) {
      if (block.type !== "action" || !block.data.action) continue;
      const { action } = block.data;
      for (const app of instance.appsOf(block)) {
        const known = app.actions.map(({ name }) => name);
        if (known.includes(action)) continue;
        yield {
          message: `the app ${app.name} has no action "${action}"${choices(action, known, "upgrade the app, or choose another action")}`,
          block,
          at: { jsonPath: blockPath(block, "data", "action") },
        };
      }
    }
  },
};
