import { blockPath } from "../../playbook/references.ts";
import { choices, type LiveRule } from "./instance.ts";

export const unknownAsset: LiveRule = {
  name: "unknown-asset",
  summary: "An action runs on an asset that the instance lacks, or has switched off.",
  why: "The action cannot start, so the run fails at that block.",
  *check({ graph }, instance) {
    const { assets, instance: where } = instance.catalogue;
    for (const block of graph.blocks) {
      // Enterprise Security and Mission Control blocks use a built-in asset, which need not be listed.
      if (!assets || block.type !== "action") continue;
      for (const [index, name] of (block.data.connectorConfigs ?? []).entries()) {
        const asset = instance.asset(name ?? "");
        if (!name || asset?.disabled === false) continue;
        const enabled = assets.filter(({ disabled }) => !disabled).map(({ name }) => name);
        yield {
          message: asset
            ? `the asset ${instance.quoted("assets", name)} is disabled on ${where}; enable it, or choose another`
            : `${where} has no asset ${instance.quoted("assets", name)}${choices(instance.rename("assets", name), enabled, "create it, or map it in soarctl.map.yaml")}`,
          block,
          at: { jsonPath: blockPath(block, "data", "connectorConfigs", index) },
        };
      }
    }
  },
};
