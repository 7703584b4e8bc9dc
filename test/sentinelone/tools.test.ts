import { expect, test } from "vitest";
import { connect } from "../support/mcp.ts";
import { startSandbox } from "../support/sandbox.ts";
import { ALERT, startConsole } from "../support/sentinelone.ts";
import { TOOLS } from "./calls.ts";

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
