import { expect, test } from "vitest";
import { INCIDENT } from "../../src/sandbox/sentinelone/data.ts";
import { connect } from "../support/mcp.ts";
import { startSandbox } from "../support/sandbox.ts";
import { ALERT, lastDay, MISCONFIGURATION, startConsole, VULNERABILITY } from "../support/sentinelone.ts";

const equals = (fieldId: string, value: string) => [{ fieldId, filterType: "string_equals", value }];
const nodes = (...each: object[]) => ({ edges: each.map((node) => ({ node })) });
const HISTORY = { ...nodes({ eventType: "CREATION" }), totalCount: 2, pageInfo: { hasNextPage: true } };
const NOTE = { text: "The owner has been told.", author: { email: "analyst@example.com" } };
const hash_value = INCIDENT.sha256;

/** Each tool's parameters (a star marks the required ones), a call, and part of its answer. */
const TOOLS: Record<string, [parameters: string, input: object, answer: object | number]> = {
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
  list_alerts: ["first after view_type fields", { view_type: "ASSIGNED_TO_ME" }, nodes({ id: ALERT })],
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

const isLocal = (name: string) => name.includes("timestamp");

test("a real client calls all 33 tools, and each passes the gate", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  expect(Object.keys(TOOLS)).toHaveLength(33);
  for (const [name, [, input, answer]] of Object.entries(TOOLS)) {
    const { json, isError, beside } = await call(name, input);
    expect({ name, json, isError }).toMatchObject({ name, json: answer, isError: false });
    expect(beside.includes("untrusted"), name).toBe(!isLocal(name));
  }
  const audit = () => s1.scratch.read("home/audit.jsonl");
  await expect
    .poll(() => Object.keys(TOOLS).filter((name) => !isLocal(name) && !audit().includes(`"${name}"`)))
    .toEqual([]);
  expect(audit()).not.toContain(s1.env.SOARCTL_S1_TOKEN);
});

test("the list has the gateway's names and parameters, teaches the filters, and stays within 7,000 tokens", async () => {
  const { tools } = await (await (await startConsole()).mcp()).client.listTools();
  const parametersOf = ({ properties = {}, required = [] }: any) =>
    Object.keys(properties).map((field) => (required.includes(field) ? `${field}*` : field));
  expect(Object.fromEntries(tools.map(({ name, inputSchema }) => [name, parametersOf(inputSchema).join(" ")]))).toEqual(
    Object.fromEntries(Object.entries(TOOLS).map(([name, [parameters]]) => [name, parameters])),
  );
  for (const { name, annotations } of tools) {
    expect(annotations, name).toMatchObject({ readOnlyHint: true, openWorldHint: !isLocal(name) });
    expect(annotations?.idempotentHint !== false, name).toBe(name !== "purple_ai");
  }
  const shown = (name: string) => JSON.stringify(tools.find((tool) => tool.name === name));
  expect(shown("search_alerts")).toMatch(/filterType.*datetime_range.*alertNoteExists.*detectionSource/);
  expect(shown("search_vulnerabilities")).toMatch(/filterType.*cveEpssScore/);
  expect(shown("search_inventory_items")).toMatch(/__contains.*lastActiveDt/);
  expect(JSON.stringify(tools).length / 4).toBeLessThanOrEqual(7000);
});

test("with no credentials the tools are listed, and those that need one say so", async () => {
  const s1 = await startConsole();
  const { client, call } = await s1.mcp({ SOARCTL_S1_URL: "", SOARCTL_S1_TOKEN: "", SOARCTL_VIRUSTOTAL_KEY: "" });
  expect((await client.listTools()).tools).toHaveLength(33);
  for (const [name, [, input]] of Object.entries(TOOLS)) {
    const needsNone = isLocal(name) || name.startsWith("cve_");
    expect((await call(name, input)).json.error?.code, name).toBe(needsNone ? undefined : "not_configured");
  }
  expect(s1.requests.filter(({ path }) => !path.startsWith("/cve/"))).toEqual([]);
});

test("the stand-in refuses a wrong scheme, path, field or variable, so passing it means something", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  const edit = (from: string, to: string) => (request: any) => ({
    body: Buffer.from(String(request.body).replace(from, to)),
  });
  const spoilers = [
    (request: any) => ({ headers: { ...request.headers, authorization: `ApiToken ${s1.env.SOARCTL_S1_TOKEN}` } }),
    () => ({ path: "/web/api/v2.1/alerts/graphql" }),
    edit("severity", "gravity"),
    edit("ID!", "Int!"),
    edit('{"id"', '{"alertId"'),
  ];
  for (const spoil of spoilers) {
    s1.interfere((request, standIn) => standIn({ ...request, ...spoil(request) }));
    expect((await call("get_alert", { alert_id: ALERT })).isError).toBe(true);
  }
});

test("Purple AI gets the question as a variable, and an older console gets the older request", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  const query = '") { token } #';
  s1.interfere(({ body }) =>
    body.includes("tenantDetails")
      ? { json: { errors: [{ message: 'Field "tenantDetails" is not defined by type "Request".' }] } }
      : undefined,
  );
  expect((await call("purple_ai", { query })).json).toMatchObject({
    resultType: "MESSAGE",
    message: expect.stringContaining("canned"),
  });
  expect(s1.lastBody().variables).toEqual({ input: query });
  expect(s1.lastBody().query).not.toContain(query);

  const failing = (errorType: string) => () => ({
    json: { data: { purpleLaunchQuery: { status: { error: { errorType } } } } },
  });
  s1.interfere(failing("UNKNOWN"));
  expect(await call("purple_ai", { query })).toMatchObject({
    isError: false,
    json: { message: expect.stringContaining("another way") },
  });
  s1.interfere(failing("QUOTA"));
  expect((await call("purple_ai", { query })).json.error.message).toContain("QUOTA");
});

test("the prompt spans both systems, and names only tools that exist", async () => {
  const s1 = await startConsole();
  const { client } = await connect(s1.scratch.root, ["--toolsets", "all"], s1.env);
  const { messages } = await client.getPrompt({ name: "investigate_case_on_endpoints", arguments: { case_id: "7" } });
  const { text } = (messages[0] as any).content;
  const named: string[] = text.match(/\b(soar|search|get|cve|purple)_\w+/g);
  expect(text).toContain("case 7");
  expect(named).toEqual(expect.arrayContaining(["soar_list_artifacts", "search_alerts"]));
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(expect.arrayContaining(named));
});

test("the indicators of the sandbox's malware case lead to its alert, host and file", async () => {
  const [soar, s1] = [await startSandbox(), await startConsole()];
  const { cef } = soar.store.rows("artifact").find(({ cef }: any) => cef?.sentinelOneAlertId) as any;
  const { call } = await s1.mcp();
  const { json: alert } = await call("get_alert", { alert_id: cef.sentinelOneAlertId });
  expect(alert).toMatchObject({
    asset: { name: cef.destinationHostName },
    description: expect.stringContaining(cef.fileHashSha256),
  });
  const { json: file } = await call("threat_intel_by_hash", { hash_value: cef.fileHashSha256 });
  expect(file.attributes.meaningful_name).toBe(cef.fileName);
});
