import { blockPath } from "../../playbook/references.ts";
import { choices, type Instance, type LiveRule } from "./instance.ts";

export const unknownAsset: LiveRule = {
  name: "unknown-asset",
  summary: "An action runs on an asset that the instance lacks, or has switched off.",
  why: "The action cannot start, so the run fails at that block.",
  *check({ graph }, instance) {
    for (const block of graph.blocks) {
      // Enterprise Security and Mission Control blocks use a built-in asset, which need not be listed.
      if (block.type !== "action") continue;
      for (const [index, name] of (block.data.connectorConfigs ?? []).entries()) {
        const message = name && faultOf(name, instance);
        if (message) yield { message, block, at: { jsonPath: blockPath(block, "data", "connectorConfigs", index) } };
      }
    }
  },
  checkClassic: ({ assets, report }, instance) => assets.flatMap((name) => faultOf(name, instance) ?? []).map(report),
};

function faultOf(name: string, instance: Instance): string | undefined {
  const { assets, instance: where } = instance.catalogue;
  const asset = instance.asset(name);
  if (!assets || asset?.disabled === false) return undefined;
  const enabled = assets.filter(({ disabled }) => !disabled).map(({ name }) => name);
  return asset
    ? `the asset ${instance.quoted("assets", name)} is disabled on ${where}; enable it, or choose another`
    : `${where} has no asset ${instance.quoted("assets", name)}${choices(instance.rename("assets", name), enabled, "create it, or map it in soarctl.map.yaml")}`;
}
