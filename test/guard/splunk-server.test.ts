// The guard in front of Splunk's own MCP server, here its stand-in.
import { expect, test } from "vitest";
import { SPLUNK_DATA, splunkStandIn } from "../../src/sandbox/splunk/index.ts";
import { mcpTokenOf } from "../../src/sandbox/splunk/mcp.ts";
import { startServer } from "../support/server.ts";
import { rig } from "./rig.ts";

const ADMIN = { GUARD_SPLUNK_MCP_TOKEN: mcpTokenOf("sandbox-splunk-admin") };

async function guarded(...args: Parameters<typeof rig>) {
  const parts = await rig(...args);
  const url = `${parts.splunk.url}/services/mcp`;
  parts.useBackend({ url });
  return { ...parts, url };
}

test("each token goes only where it is taken, and both accounts are checked", async () => {
  const { connect, audit, splunk, env } = await guarded();
  const { call, names } = await connect();
  expect(await names()).toEqual([
    "splunk_run_query",
    "splunk_get_indexes",
    "splunk_get_user_info",
    "splunk_get_kv_store_collections",
  ]);
  const { content, structuredContent } = await call("splunk_run_query", { query: "index=main" });
  const { _guard, ...rows } = structuredContent;
  expect(JSON.parse(content[0].text)).toEqual(rows);
  expect(content[0].text).toContain("password=«redacted»");

  expect(audit().slice(0, 2)).toMatchObject([
    { event: "preflight", decision: "ok", username: "assistant" },
    { event: "preflight", decision: "ok", username: "assistant", roles: ["assistant", "user"] },
  ]);
  const sent = splunk.requests.map(({ path, headers }) => `${path === "/services/mcp"} ${headers.authorization}`);
  expect(new Set(sent)).toEqual(
    new Set([`false Bearer ${env.GUARD_SPLUNK_TOKEN}`, `true Bearer ${env.GUARD_SPLUNK_MCP_TOKEN}`]),
  );
});

test("an engineer may list the users", async () => {
  const { call } = await (await guarded("engineer")).connect();
  expect((await call("splunk_get_user_list")).text).toContain("admin");
});

test("a strong account behind the MCP token stops the start, wherever the token is given", async () => {
  const { start, useBackend, url } = await guarded();
  const refusal = { code: 3, stderr: expect.stringContaining("admin has admin_all_objects") };
  expect(await start(ADMIN)).toMatchObject(refusal);
  useBackend({ url, headers: { Authorization: `Bearer ${ADMIN.GUARD_SPLUNK_MCP_TOKEN}` } });
  expect(await start()).toMatchObject(refusal);
});

test("the first release's backend file, which sends the REST token, needs only the second token", async () => {
  const { start, useBackend, url } = await guarded();
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the file's way to name a variable
  useBackend({ url, headers: { Authorization: "Bearer ${GUARD_SPLUNK_TOKEN}" } });
  expect(await start({ GUARD_SPLUNK_MCP_TOKEN: "" })).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/encrypted.*GUARD_SPLUNK_MCP_TOKEN/),
  });
  expect((await start()).code).toBe(0);
});

test.each([
  ["one role as text", { results: [{ username: "a", roles: "admin" }] }, "has admin_all_objects"],
  [
    "permissions in one line",
    { user: { name: "a", roles: "user", permissions: "search, edit_user" } },
    "has edit_user",
  ],
  ["no roles", { results: [] }, "names no roles"],
])("an answer with %s is not taken for a harmless account", async (_, structuredContent, words) => {
  const standIn = splunkStandIn();
  const handle = (request) => {
    const { id, params } =
      request.path === "/services/mcp" && request.method === "POST" ? JSON.parse(request.body) : {};
    return params?.name === "splunk_get_user_info"
      ? { json: { jsonrpc: "2.0", id, result: { content: [], structuredContent } } }
      : standIn.handle(request);
  };
  const { start } = await guarded("strict", {}, { ...standIn, handle });
  expect(await start()).toMatchObject({ code: 3, stderr: expect.stringContaining(words) });
});

test("behind an address that does not give it away, its account is checked before the first call", async () => {
  const { connect, useBackend } = await rig();
  const { handle } = splunkStandIn(SPLUNK_DATA);
  const gateway = await startServer((request) => handle({ ...request, path: "/services/mcp" }));
  useBackend({ url: gateway.url, headers: { Authorization: `Bearer ${ADMIN.GUARD_SPLUNK_MCP_TOKEN}` } });
  const { call } = await connect();
  expect((await call("splunk_run_query", { query: "index=main" })).text).toContain("admin has admin_all_objects");
  expect(gateway.requests.filter(({ body }) => body.includes("index=main"))).toEqual([]);
});

test("init keeps both tokens with the credentials, and checks both accounts", async () => {
  const { run, scratch, url, env, connect } = await guarded();
  scratch.write("client.json", "{}");
  const init = ["guard", "init", "--client-config", "client.json", "--backend-url", url];
  expect((await run(init, ADMIN)).stderr).toContain("admin has admin_all_objects");
  expect((await run(init)).code).toBe(0);
  expect(scratch.read("client.json") + scratch.read("guard/backend.json")).not.toContain(env.GUARD_SPLUNK_MCP_TOKEN);

  const { args } = JSON.parse(scratch.read("client.json")).mcpServers["splunk-guarded"];
  const { call } = await connect({ args, more: { GUARD_SPLUNK_TOKEN: "", GUARD_SPLUNK_MCP_TOKEN: "" } });
  expect((await call("splunk_get_indexes")).text).toContain("wineventlog");
});
