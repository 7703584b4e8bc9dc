import { readdirSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { INCIDENT } from "../../src/sandbox/sentinelone/data.ts";
import { startHttp } from "../support/gate.ts";
import { runCli } from "../support/sandbox.ts";
import { ALERT, answerOf, lastDay, NEVER, startConsole } from "../support/sentinelone.ts";

const NO_CREDENTIALS = { SOARCTL_S1_URL: "", SOARCTL_S1_TOKEN: "", SOARCTL_VIRUSTOTAL_KEY: "" };

async function startGateway(s1: any, args = ["--auth", "caller"], env: object = NO_CREDENTIALS) {
  const server = await startHttp(s1.scratch.root, args, { ...s1.env, ...env });
  async function connect(headers: object) {
    const { client } = await server.connect(headers);
    return async (name: string, input = {}) => answerOf(await client.callTool({ name, arguments: input }));
  }
  return { ...server, connect };
}

const headersFor = (url: string, tenant: string) => ({
  "X-Purplemcp-Base-Url": url,
  "X-Purplemcp-Token": `sandbox-s1-token-${tenant}`,
});

test("200 interleaved requests from 20 tenants on two consoles cross no credential and no result, and store none", async () => {
  const consoles = [await startConsole(), await startConsole()];
  const [first, second] = consoles as [any, any];
  const gateway = await startGateway(first, undefined, {
    ...NO_CREDENTIALS,
    SOARCTL_S1_ALLOWED_CONSOLES: `${first.url},${second.url}`,
    LOG_LEVEL: "DEBUG",
  });
  for (const { interfere, requests } of consoles) {
    interfere(async ({ headers }) => {
      // Uneven delays make the answers overtake each other.
      await sleep((requests.length * 7) % 40);
      const key = headers["x-apikey"];
      return key ? { json: { data: { id: String(key).replace("sandbox-key-", "") } } } : undefined;
    });
  }
  const calls: [string, object, (json: any) => string][] = [
    ["get_alert", { alert_id: ALERT }, (json) => json.externalId.replace("-1", "")],
    ["list_vulnerabilities", {}, (json) => json.edges[0].node.scope.account.name],
    ["get_inventory_item", { item_id: "asset-1" }, (json) => json.s1AccountName],
    ["powerquery", { query: "| columns account.name", ...lastDay() }, (json) => json.rows[0]["account.name"]],
    ["threat_intel_by_ip", { ip_address: INCIDENT.address }, (json) => json.id],
  ];
  const tenants = await Promise.all(
    Array.from({ length: 20 }, async (_, at) => {
      const name = `tenant${at}`;
      const headers = {
        ...headersFor((at % 2 ? second : first).url, name),
        "X-Virustotal-Api-Key": `sandbox-key-${name}`,
      };
      return { name, call: await gateway.connect(headers) };
    }),
  );
  const answers = await Promise.all(
    [...calls, ...calls].flatMap(([tool, input, ownerOf]) =>
      tenants.map(async ({ name, call }) => [name, ownerOf((await call(tool, input)).json)]),
    ),
  );
  expect(answers).toHaveLength(200);
  expect(answers.filter(([asker, owner]) => asker !== owner)).toEqual([]);

  for (const [at, { requests }] of consoles.entries()) {
    const senders = requests.flatMap(({ headers }) => headers.authorization?.match(/\d+$/) ?? []).map(Number);
    expect(new Set(senders)).toEqual(new Set([...tenants.keys()].filter((tenant) => tenant % 2 === at)));
    expect(requests.filter(({ headers }) => headers.authorization && headers["x-apikey"])).toEqual([]);
  }
  const files = readdirSync(first.scratch.root, { recursive: true, encoding: "utf8" });
  const stored = files
    .filter((name) => statSync(first.scratch.path(name)).isFile())
    .map((name) => first.scratch.read(name));
  expect(stored.join()).toContain("get_inventory_item");
  expect(stored.join() + gateway.log()).not.toMatch(/sandbox-(s1-token|key)/);
});

test("the existing gateway's headers, 401 and 400 hold", async () => {
  const s1 = await startConsole();
  const gateway = await startGateway(s1);
  const good = headersFor(s1.url, "a");
  expect((await fetch(new URL("/health", gateway.url))).status).toBe(200);
  expect((await gateway.post(good)).body.result.tools).toHaveLength(33);

  // biome-ignore lint/suspicious/noTemplateCurlyInString: a client's template that was never filled in
  const unfilled = "${S1_TOKEN}";
  for (const headers of [
    {},
    { "X-Purplemcp-Token": "x" },
    ...[" ", unfilled, `Bearer ${unfilled}`].map((token) => ({ ...good, "X-Purplemcp-Token": token })),
  ]) {
    expect(await gateway.post(headers)).toMatchObject({
      status: 401,
      body: {
        error: "Missing credentials",
        message: expect.stringContaining("X-Purplemcp-"),
        required_headers: ["X-Purplemcp-Base-Url", "X-Purplemcp-Token"],
        optional_headers: ["X-Virustotal-Api-Key"],
      },
    });
  }
  // A list of tools contacts no console, whatever the door decides.
  for (const url of ["http://console.example", "https://", "https://console.example"]) {
    expect(await gateway.post(headersFor(url, "a"))).toMatchObject({ status: 400, body: { error: "Invalid header" } });
  }

  const params = { name: "get_inventory_item", arguments: { item_id: "asset-1" } };
  const accountFor = async (headers: object) =>
    answerOf((await gateway.post(headers, "tools/call", params)).body.result).json.s1AccountName;
  const others = { "X-S1-Console-URL": `${s1.url}/dashboard?x`, "X-S1-API-Token": "apitoken sandbox-s1-token-b" };
  expect(await accountFor({ ...others, "X-Purplemcp-Token": unfilled })).toBe("b");
  expect(await accountFor({ ...others, ...good, "X-Request-Id": "ticket-4711" })).toBe("a");
  await expect.poll(() => s1.scratch.read("home/audit.jsonl")).toContain("ticket-4711");
});

test("a request never falls back to the server's own credentials", async () => {
  const s1 = await startConsole();
  const { stdout } = await runCli(["token", "create", "analyst", "--user", "dana", "--json"], {
    cwd: s1.scratch.root,
    env: s1.env,
  });
  const authorization = `Bearer ${JSON.parse(stdout).token}`;
  const gateway = await startGateway(s1, ["--toolsets", "sentinelone"], {});
  for (const headers of [{}, { "X-Purplemcp-Base-Url": s1.url }, { "X-Purplemcp-Token": "sandbox-s1-token-a" }]) {
    const call = await gateway.connect({ authorization, ...headers });
    expect((await call("list_alerts")).json.error.code).toBe("not_configured");
    expect((await call("threat_intel_by_ip", { ip_address: INCIDENT.address })).json.error.code).toBe("not_configured");
  }
  expect(s1.requests).toEqual([]);
  const call = await gateway.connect({ authorization, ...headersFor(s1.url, "own") });
  expect((await call("get_alert", { alert_id: ALERT })).json.externalId).toBe("own-1");
});

test("a query is deleted when its request is dropped", async () => {
  const s1 = await startConsole();
  const server = await startHttp(s1.scratch.root, ["--auth", "caller"], { ...s1.env, ...NO_CREDENTIALS });
  const { client, call } = await server.connect(headersFor(s1.url, "a"));
  s1.interfere(({ method }) => (method === "GET" ? client.close().then(() => NEVER) : undefined));
  await expect(call("powerquery", { query: "| limit 1", ...lastDay() })).rejects.toThrow();
  await vi.waitFor(() => expect(s1.requests.at(-1)?.method).toBe("DELETE"), { timeout: 20_000 });
});
