import { expect, test } from "vitest";
import { INCIDENT } from "../../src/sandbox/sentinelone/data.ts";
import { ALERT, lastDay, NEVER, startConsole } from "../support/sentinelone.ts";

const status = (code: number, json: object = {}) => ({ status: code, json, headers: { "retry-after": "0" } });
const graphqlError = (message: string) => ({ json: { errors: [{ message }], data: { alert: { id: ALERT } } } });

test("failures are classed by their real status, and by wording only where there is none", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  const rows: [response: any, code: string, retryable: boolean][] = [
    [status(401), "unauthorized", false],
    [status(403, { message: "quota 429" }), "unauthorized", false],
    [graphqlError("Authentication failed"), "unauthorized", false],
    [graphqlError("Invalid token"), "unauthorized", false],
    [status(404), "not_found", false],
    [status(429), "rate_limited", true],
    [status(500, { message: "forbidden 401" }), "upstream_error", true],
    [status(503), "upstream_error", true],
    ["drop", "upstream_error", true],
    [status(400, { message: "host-500 is unknown" }), "upstream_error", false],
    [graphqlError("Error 500 on host-404"), "upstream_error", false],
    [graphqlError("AI investigation is not enabled"), "not_configured", false],
    [graphqlError("x".repeat(5000)), "upstream_error", false],
    [{ body: "<html>Sign in</html>" }, "upstream_error", false],
    [{ json: {} }, "upstream_error", false],
    [{ body: `${"[".repeat(50_000)}${"]".repeat(50_000)}` }, "upstream_error", false],
    [{ status: 302, headers: { location: "/login" } }, "upstream_error", false],
  ];
  for (const [response, code, retryable] of rows) {
    s1.interfere(() => response);
    const { json, isError } = await call("get_alert", { alert_id: ALERT });
    expect({ isError, json }, JSON.stringify(response).slice(0, 80)).toEqual({
      isError: true,
      json: { error: { code, retryable, message: expect.stringMatching(/^SentinelOne.{10,789}$/) } },
    });
  }
  s1.interfere(() => status(429, { error: { code: "QuotaExceededError", message: "Quota exceeded" } }));
  expect((await call("threat_intel_by_ip", { ip_address: INCIDENT.address })).json.error.code).toBe("rate_limited");
});

test("whatever does not exist is not_found, however its service says so", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  const calls: [string, object][] = [
    ["get_alert", { alert_id: ALERT.replace(/1$/, "0") }],
    ["get_vulnerability_notes", { vulnerability_id: ALERT }],
    ["get_alert_investigation_report", { alert_id: ALERT.replace(/1$/, "2") }],
    ["get_inventory_item", { item_id: "asset-9" }],
    ["threat_intel_by_hash", { hash_value: "0".repeat(32) }],
    ["cve_search_by_id", { cve_id: "CVE-2099-0000" }],
    ["cve_search_by_vendor", { vendor: "nobody" }],
  ];
  for (const [name, input] of calls) expect((await call(name, input)).json.error?.code, name).toBe("not_found");
  s1.interfere(() => ({ json: { data: { alert: null } } }));
  expect((await call("get_alert", { alert_id: ALERT })).json.error.code).toBe("not_found");
});

test("a bad argument is invalid_argument, and most never leave the process", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  const expectInvalid = async (name: string, input: object) =>
    expect(await call(name, input), JSON.stringify(input)).toMatchObject({
      isError: true,
      json: { error: { code: "invalid_argument", retryable: false } },
    });
  const local: [string, object][] = [
    ["get_alert", {}],
    ["list_alerts", { first: 101 }],
    ["list_alerts", { after: " " }],
    ["search_alerts", { filters: "[{" }],
    ["search_inventory_items", { filters: "[]" }],
    ["list_inventory_items", { fetch_fields: [] }],
    ["powerquery", { query: "x", start_datetime: "2026-01-01T00:00:00", end_datetime: "2026-01-02T00:00:00Z" }],
    ["powerquery", { query: "x", start_datetime: "2026-01-02T00:00:00Z", end_datetime: "2026-01-02T01:00:00+01:00" }],
    ["threat_intel_by_hash", { hash_value: `../users/${"a".repeat(32)}` }],
    ["threat_intel_by_domain", { domain: "example.com/../../users" }],
    ["threat_intel_by_ip", { ip_address: "203.0.113.66/comments" }],
    ["threat_intel_get_file_relationships", { hash_value: INCIDENT.sha256, relationship_type: "download" }],
    ["cve_search_by_id", { cve_id: "CVE-2099-10001?x=1" }],
    ["cve_search_by_vendor", { vendor: ".." }],
    ["cve_search_by_vendor", { vendor: "example", product: "a/b" }],
    ["iso_to_unix_timestamp", { iso_datetime: "2026-02-30" }],
  ];
  for (const [name, input] of local) await expectInvalid(name, input);
  expect(s1.requests).toEqual([]);
  await expectInvalid("get_alert", { alert_id: "42" });
  await expectInvalid("search_alerts", { filters: [{ fieldId: "colour", filterType: "string_equals", value: "red" }] });
  await call("cve_search_by_vendor", { vendor: "a b?c#%2e" });
  expect(s1.requests.at(-1)?.path).toBe("/cve/browse/a%20b%3Fc%23%252e");
});

test("a 429 is repeated no sooner than Retry-After asks, and a long wait is left to the caller", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  let opens: number | undefined;
  s1.interfere(() => {
    opens ??= Date.now() + 950;
    return Date.now() < opens ? { status: 429, headers: { "retry-after": "1" } } : undefined;
  });
  expect((await call("get_alert", { alert_id: ALERT })).json.id).toBe(ALERT);
  expect(s1.requests).toHaveLength(2);

  s1.interfere(() => ({ status: 429, headers: { "retry-after": "120" } }));
  expect((await call("get_alert", { alert_id: ALERT })).json.error).toMatchObject({
    code: "rate_limited",
    message: expect.stringContaining("120 s"),
  });
  expect(s1.requests).toHaveLength(1);
});

test("a call ends at its deadline", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp({ SOARCTL_S1_TIMEOUT: "0.3" });
  s1.interfere(() => NEVER);
  expect((await call("list_alerts")).json.error).toMatchObject({
    code: "upstream_error",
    retryable: true,
    message: expect.stringContaining("0.3 s"),
  });
});

test("secrets are redacted from results and from errors", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  const echo = `${s1.env.SOARCTL_S1_TOKEN} ran net use with password=Tr0ub4dor-3`;
  for (const response of [status(400, { message: echo }), { json: { data: { alert: { description: echo } } } }]) {
    s1.interfere(() => response);
    const answer = JSON.stringify((await call("get_alert", { alert_id: ALERT })).json);
    expect(answer).toContain("ran net use");
    expect(answer).not.toMatch(/sandbox-s1-token|Tr0ub4dor/);
  }
});

test("redaction knows a PowerQuery's columns, and spares cursors and hashes", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  const data = { columns: [{ name: "password" }, { name: "sha256" }], values: [["Tr0ub4dor-3", INCIDENT.sha256]] };
  s1.interfere(() => ({ json: { id: "q1", stepsCompleted: 1, totalSteps: 1, data } }));
  expect((await call("powerquery", { query: "x", ...lastDay() })).json.rows).toEqual([
    { password: "«redacted»", sha256: INCIDENT.sha256 },
  ]);
  const endCursor = Buffer.from(JSON.stringify({ sort: [1767225600000, ALERT] })).toString("base64");
  s1.interfere(() => ({ json: { data: { alerts: { edges: [], pageInfo: { hasNextPage: true, endCursor } } } } }));
  expect((await call("list_alerts")).json).toMatchObject({ pageInfo: { endCursor }, next_after: endCursor });
});
