// What the gate is told about the outside systems, of which it knows nothing itself.
import type { Alias } from "../gate/alias.ts";
import { Governance } from "../gate/governance.ts";
import type { Host } from "../gate/host.ts";
import { readGateSettings } from "../gate/settings.ts";
import { loadOperations } from "../operations/index.ts";
import { type ConfigOptions, loadConfig } from "../platform/config.ts";
import { SOAR_SETTINGS } from "../soar/settings.ts";
import { remark } from "./output.ts";

const APPROVE_ALIAS: Alias = {
  name: "approve_action",
  operation: "soar_approve_action",
  arguments: { freigabe_id: "approval_id", decision: "decision" },
};

export const HOST: Host = {
  operations: loadOperations,
  aliases: async () => [...(await import("../operations/soar/aliases.ts")).default, APPROVE_ALIAS],
  async destination(config) {
    const { url } = config.read(SOAR_SETTINGS);
    // One instance may be reached by name or by its variables, and its URL may be spelt in several ways.
    return url?.replace(/(\/+rest)?\/*$/, "");
  },
  notify: async (...notice) => (await import("./notify-approvers.ts")).notifyApprovers(...notice),
};

export async function governanceOf(options: ConfigOptions): Promise<Governance> {
  const config = await loadConfig(options);
  const warn = (text: string) => remark(`soarctl: ${text}`);
  return new Governance({ settings: readGateSettings(config), config, host: HOST, warn });
}
