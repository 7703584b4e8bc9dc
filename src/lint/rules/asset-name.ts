import { blockPath } from "../../playbook/references.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const assetName: Rule = {
  name: "asset-name",
  summary: "An asset is not named after its app in lower snake case.",
  why: "A published playbook finds its assets by name, so a name from the author's instance must be fixed by each user.",
  *check({ graph }) {
    for (const block of graph.blocks) {
      if (block.type !== "action" || !block.data.connector) continue;
      const expected =
        block.data.connector
          .toLowerCase()
          .match(/[a-z0-9]+/g)
          ?.join("_") ?? "";
      for (const [index, asset] of (block.data.connectorConfigs ?? []).entries()) {
        const at = { jsonPath: blockPath(block, "data", "connectorConfigs", index) };
        if (asset && asset !== expected)
          yield {
            message: `the asset ${quoted(asset)} is not named after its app; use ${quoted(expected)}`,
            block,
            at,
          };
      }
    }
  },
};
