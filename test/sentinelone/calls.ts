import { INCIDENT } from "../../src/sandbox/sentinelone/data.ts";
import { ALERT, lastDay, MISCONFIGURATION, VULNERABILITY } from "../support/sentinelone.ts";

const equals = (fieldId: string, value: string) => [{ fieldId, filterType: "string_equals", value }];
const nodes = (...each: object[]) => ({ edges: each.map((node) => ({ node })) });
const HISTORY = { ...nodes({ eventType: "CREATION" }), totalCount: 2, pageInfo: { hasNextPage: true } };
const NOTE = { text: "The owner has been told.", author: { email: "analyst@example.com" } };
const hash_value = INCIDENT.sha256;

/** Each tool's parameters (a star marks the required ones), a call, and part of its answer. */
export const TOOLS: Record<string, [parameters: string, input: object, answer: object | number]> = {
  purple_ai: [
    "query*",
    { query: "What ran on fin-laptop-07?" },
    { resultType: "POWER_QUERY", powerQuery: { viewSelector: "EDR" } },
  ],
  powerquery: [
    "query* start_datetime* end_datetime*",
    { query: "event.type = 'DNS Resolved' | columns event.dns.request", ...lastDay() },
    { rows: [{ "event.dns.request": INCIDENT.domain }], partial: false },
  ],
  get_timestamp_range: [
    "reference_time years months weeks days hours minutes seconds direction",
    { reference_time: "2024-03-31T12:00:00Z", months: 1, hours: 2 },
    { current_time: "2024-03-31T12:00:00Z", offset_time: "2024-02-29T10:00:00Z" },
  ],
  iso_to_unix_timestamp: ["iso_datetime*", { iso_datetime: "2024-10-30T08:00:00-04:00" }, 1730289600000],
  get_alert: [
    "alert_id*",
    { alert_id: ALERT },
    { severity: "CRITICAL", dataSources: ["EDR"], asset: { name: INCIDENT.host } },
  ],
  list_alerts: ["first after view_type fields", { view_type: "ENDPOINT", first: 1 }, nodes({ id: ALERT })],
  search_alerts: [
    "filters first after view_type fields",
    { filters: equals("severity", "CRITICAL") },
    nodes({ id: ALERT }),
  ],
  get_alert_notes: ["alert_id*", { alert_id: ALERT }, { data: [NOTE] }],
  get_alert_history: ["alert_id* first after", { alert_id: ALERT, first: 1 }, HISTORY],
  get_alert_investigation_report: ["alert_id*", { alert_id: ALERT }, { verdict: "TRUE_POSITIVE" }],
  get_misconfiguration: [
    "misconfiguration_id*",
    { misconfiguration_id: MISCONFIGURATION },
    { remediation: { mitigable: true } },
  ],
  list_misconfigurations: ["first after view_type fields", { view_type: "CLOUD" }, nodes({ id: MISCONFIGURATION })],
  search_misconfigurations: [
    "filters first after view_type fields",
    { filters: JSON.stringify(equals("severity", "HIGH")) },
    nodes({ id: MISCONFIGURATION }),
  ],
  get_misconfiguration_notes: ["misconfiguration_id*", { misconfiguration_id: MISCONFIGURATION }, nodes(NOTE)],
  get_misconfiguration_history: [
    "misconfiguration_id* first after",
    { misconfiguration_id: MISCONFIGURATION, first: 1 },
    HISTORY,
  ],
  get_vulnerability: [
    "vulnerability_id*",
    { vulnerability_id: VULNERABILITY },
    { cve: { id: INCIDENT.cve, kevAvailable: true } },
  ],
  list_vulnerabilities: ["first after fields", { first: 1 }, { ...nodes({ id: VULNERABILITY }), totalCount: 2 }],
  search_vulnerabilities: [
    "filters first after fields",
    { filters: equals("assetName", INCIDENT.host) },
    nodes({ id: VULNERABILITY }),
  ],
  get_vulnerability_notes: ["vulnerability_id*", { vulnerability_id: VULNERABILITY }, nodes(NOTE)],
  get_vulnerability_history: ["vulnerability_id* first after", { vulnerability_id: VULNERABILITY, first: 1 }, HISTORY],
  get_inventory_item: ["item_id* fetch_fields", { item_id: "asset-1" }, { ipAddress: INCIDENT.hostAddress }],
  list_inventory_items: [
    "limit skip fetch_fields surface",
    { surface: "CLOUD" },
    { data: [{ name: "payroll-exports" }] },
  ],
  search_inventory_items: [
    "filters limit skip fetch_fields",
    { filters: { name__contains: ["LAPTOP"] }, fetch_fields: "STANDARD" },
    { data: [{ infectionStatus: "Infected" }] },
  ],
  threat_intel_by_hash: ["hash_value*", { hash_value }, { attributes: { last_analysis_stats: { malicious: 48 } } }],
  threat_intel_by_url: ["url*", { url: INCIDENT.url }, { attributes: { url: INCIDENT.url } }],
  threat_intel_by_domain: ["domain*", { domain: "Login-Payroll[.]example" }, { id: INCIDENT.domain }],
  threat_intel_by_ip: ["ip_address*", { ip_address: INCIDENT.address }, { id: INCIDENT.address }],
  threat_intel_get_file_relationships: [
    "hash_value* relationship_type*",
    { hash_value, relationship_type: "contacted_ips" },
    { relationships: [{ id: INCIDENT.address }], count: 1 },
  ],
  threat_intel_search: ["query*", { query: `name:${INCIDENT.file}` }, { results: [{ id: hash_value }], count: 1 }],
  threat_intel_get_file_behavior: [
    "hash_value* sandbox",
    { hash_value, sandbox: "cape" },
    { behaviours: [{ attributes: { sandbox_name: "CAPE Sandbox" } }] },
  ],
  cve_search_by_id: ["cve_id*", { cve_id: INCIDENT.cve.toLowerCase() }, { cveMetadata: { cveId: INCIDENT.cve } }],
  cve_search_by_vendor: ["vendor* product", { vendor: "example" }, { results: ["archiver", "reader"] }],
  cve_database_status: ["", {}, { db_sizes: { total: 1 } }],
};
