// The instance itself: its version, settings, licence and health.
import { describeError, ExitCode } from "../../platform/errors.ts";
import { isObject } from "../../platform/json.ts";
import type { Fields, SoarClient } from "../../soar/client.ts";
import { NEWEST_FIRST, PRETTY, where } from "../../soar/filters.ts";
import { listCurrent, pickByName } from "../../soar/find.ts";
import { filter, id } from "../soar-fields.ts";
import { recordText, rowLines } from "../soar-text.ts";
import { lister, reader } from "./define.ts";

const fieldsOf = (value: unknown): Fields => (isObject(value) ? value : {});

function trustOf({ url, settings }: SoarClient): string {
  if (!url.startsWith("https:")) return "none: plain HTTP";
  if (settings.fingerprint) return "pinned to a fingerprint";
  if (settings.ca_bundle) return "verified against a CA file";
  return settings.verify_ssl ? "verified" : "NOT verified";
}

const info = reader({
  name: "soar_system_info",
  example: "system info",
  description: "Say which SOAR this is, its version, and what this caller may do. It answers even when SOAR is down.",
  input: {},
  async read(soar, _input, context) {
    const { url, instance, scope } = soar;
    const { mode } = context.gate.permissions;
    const own = {
      url,
      instance,
      mode,
      tls: trustOf(soar),
      allowed_labels: scope.labels?.length ?? "all",
      min_severity: scope.severities?.[0],
    };
    try {
      const { version } = await soar.get("version");
      // Anyone may read the version, but not the rest.
      const [system, apps] = await Promise.all([
        soar.get("system_info").catch(() => {}),
        listCurrent(soar, "app").catch(() => {}),
      ]);
      return {
        ...own,
        reachable: true,
        version,
        time_zone: system?.time_zone,
        base_url: system?.base_url,
        app_count: apps?.length,
      };
    } catch (error) {
      return { ...own, reachable: false, error: describeError(error) };
    }
  },
  exitCode: ({ reachable }) => (reachable ? ExitCode.ok : ExitCode.no),
});

const settings = reader({
  name: "soar_get_system_settings",
  example: "system settings company_info",
  description: "Read one section of the system settings or, with none given, list the sections.",
  input: { section: filter.describe("Its name, or a part that only one has.") },
  positionals: ["section"],
  async read(soar, { section }): Promise<Fields> {
    const all = await soar.get("system_settings");
    const sections = Object.keys(all).sort();
    if (!section) return { sections };
    const name = pickByName(sections, String, section, "section");
    return { [name]: all[name] };
  },
});

const license = reader({
  name: "soar_get_license",
  example: "system license",
  description: "Read the licence's status, limits and use. A limit of 0 is none.",
  input: {},
  async read(soar) {
    const { current_usage, ...rest } = await soar.get("license");
    // The use counts the runs of every label.
    return soar.scope.isLimited ? rest : { ...rest, current_usage };
  },
  text({ license_info, current_usage, ...rest }: Fields, style) {
    const dated = Object.entries(fieldsOf(license_info)).map(([field, value]) => {
      const date = field.endsWith("_date") && typeof value === "number" && new Date(value).toJSON();
      return [field, date || value];
    });
    return recordText({ ...rest, ...Object.fromEntries(dated), ...fieldsOf(current_usage) }, style);
  },
});

const health = reader({
  name: "soar_get_system_health",
  example: "system health",
  description: "Read the state of SOAR's services, and its latest load, memory and disk use.",
  input: {},
  read: (soar) => soar.get("health"),
  text({ status, services: _samples, ...measures }, style) {
    const services = Object.entries(fieldsOf(status)).map(([service, state]) => ({ service, state }));
    const latest = Object.entries(measures).map(([name, value]) => [
      name,
      Array.isArray(value) ? value.slice(-3) : value,
    ]);
    return [...rowLines(services, "service state", style), "", recordText(Object.fromEntries(latest), style)].join(
      "\n",
    );
  },
});

const clusterNodes = lister({
  name: "soar_list_cluster_nodes",
  example: "system nodes",
  description: "List the cluster's nodes. A single server has none.",
  input: {},
  show: (rows, style) => rows.map((node) => `${recordText(node, style)}\n`),
  list: (soar) => soar.all("cluster_node"),
});

const ingestion = lister({
  name: "soar_list_ingestion_status",
  example: "system ingestion",
  description: "List the assets' polls for new events, newest first.",
  input: { asset_id: id.optional().describe("Only this asset's.") },
  show: "id asset status container_label start_time end_time message",
  async list(soar, { asset_id }, size, page) {
    const { labels } = soar.scope;
    const query = { ...where({ asset: asset_id }), ...NEWEST_FIRST, ...PRETTY };
    if (!labels) return soar.page("ingestion_status", query, size, page);
    const polls = await soar.all("ingestion_status", { ...query, ...where({ container_label__in: labels }) });
    return polls.filter(({ container_label }) => labels.includes(String(container_label)));
  },
});

export const SYSTEM_TOOLS = [info, settings, license, health, clusterNodes, ingestion];
