import { request } from "node:http";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Agent, fetch as fetchWith } from "undici";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCli } from "../support/sandbox.ts";
import { selfSigned } from "../support/server.ts";
import { startTeam } from "../support/team.ts";

const KEY = { SOARCTL_TOKEN_KEY: "k".repeat(32) };

/** `fetch` may not set Host. */
function statusOf(url: string, headers: object, body = "{}", method = "POST"): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    request(url, { method, headers: { "content-type": "application/json", ...headers } }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on("error", reject)
      .end(method === "POST" ? body : undefined);
  });
}

test("it starts with no tokens, and a token works from its making to its revoking", async () => {
  const team = await startTeam();
  const server = await team.http([]);
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await (await fetch(new URL("/health", server.url))).json()).toEqual({ status: "ok" });
  const stranger = await server.post({});
  expect([stranger.status, stranger.headers.get("www-authenticate")]).toEqual([401, 'Bearer realm="soarctl"']);
  expect((await server.post(team.env.SPLUNK_SOAR_API)).status).toBe(401);
  expect(team.requests).toEqual([]);

  const [token, expired] = await Promise.all([team.token("ana"), team.token("old", "--days", "0.00000001")]);
  expect(team.home.read("tokens.json")).not.toContain(token.slice(-43));
  const names = (await server.post({ "ph-auth-token": token })).body.result.tools.map(({ name }) => name);
  expect(names).toContain("soar_get_container");
  expect(names).not.toContain("playbook_show");
  expect((await server.post(`${token.slice(0, -1)}${token.endsWith("A") ? "B" : "A"}`)).status).toBe(401);
  expect((await server.post(expired)).body.error.message).toContain("expired");

  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(server.url), {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
    }),
  );
  onTestFinished(() => client.close());
  expect(await client.callTool({ name: "soar_get_container", arguments: { container_id: 1 } })).toMatchObject({
    isError: false,
  });
  await team.run(["token", "revoke", "ana"]);
  expect((await server.post(token)).body.error.message).toContain("revoked");
  expect((await team.run(["token", "list"])).stdout).toMatch(/ana +human +ana +revoked/);
});

test("foreign hosts and origins, big bodies, batches and haste are refused", async () => {
  const team = await startTeam();
  team.home.write(
    "config.yaml",
    "gate: { allowed_hosts: [mcp.corp.example], allowed_origins: ['https://chat.corp.example'], max_body_bytes: 1048576 }",
  );
  const [token, slow] = await Promise.all([team.token("ana"), team.token("ben", "--rate-limit", "2")]);
  const server = await team.http([]);
  const ping = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });
  const send = (headers: object, body = ping, method?: string) =>
    statusOf(server.url, { authorization: `Bearer ${token}`, ...headers }, body, method);

  expect(await send({ host: "rebound.example" })).toBe(403);
  expect(await send({ origin: "https://page.example" })).toBe(403);
  expect(await send({ origin: "null" })).toBe(403);
  expect(await send({ host: "mcp.corp.example:443", origin: "https://chat.corp.example" })).toBe(200);
  expect(await send({}, "", "GET")).toBe(405);
  expect(await send({}, "{")).toBe(400);
  expect(await send({}, `[${ping}]`)).toBe(400);
  expect(await send({}, " ".repeat(2 ** 20 + 1))).toBe(413);
  expect(await send({ "transfer-encoding": "chunked" }, " ".repeat(2 ** 20 + 1))).toBe(413);
  const deep = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"soar_get_container","arguments":{"a":${"[".repeat(50_000)}${"]".repeat(50_000)}}}}`;
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  expect(await (await fetch(server.url, { method: "POST", headers, body: deep })).text()).toContain(
    "limit of 100 levels",
  );

  const answers = [await server.post(slow), await server.post(slow), await server.post(slow)];
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 429]);
  expect(Number(answers[2].headers.get("retry-after"))).toBeGreaterThan(0);
  expect(await send({})).toBe(200);
});

test("a token has its own tools, labels and credential", async () => {
  const team = await startTeam();
  const own = team.env.SPLUNK_SOAR_API;
  const create = (env: object) =>
    runCli(
      [
        "token",
        "create",
        "a",
        "--user",
        "a",
        "--labels",
        "email",
        "--tools",
        "soar_get_container",
        "--credential-stdin",
      ],
      { env: { ...team.env, ...env }, input: `${own}\r\n` },
    );
  expect((await create({})).stderr).toContain("SOARCTL_TOKEN_KEY");
  const token = (await create(KEY)).stdout.trim();
  expect(team.home.read("tokens.json")).not.toContain(own);

  const [server, wrongKey] = await Promise.all([
    team.http([], { ...KEY, SPLUNK_SOAR_API: "the-servers-own" }),
    team.http([], { SOARCTL_TOKEN_KEY: "x".repeat(32) }),
  ]);
  const { call, tools } = await server.connect(token);
  expect(await tools()).toEqual(["soar_get_container"]);
  expect((await call("soar_list_containers")).text).toContain("not among this token's tools");
  expect((await call("soar_get_container", { container_id: 1 })).isError).toBe(false);
  const [outside, missing] = [
    await call("soar_get_container", { container_id: 2 }),
    await call("soar_get_container", { container_id: 999 }),
  ];
  expect(outside.text).toBe(missing.text.replace("999", "2"));
  expect(new Set(team.requests.map(({ headers }) => headers["ph-auth-token"]))).toEqual(new Set([own]));
  expect((await wrongKey.post(token)).body.error.message).toContain("cannot be decrypted");
});

test("--auth caller passes on each caller's own credential, and only where the server has nothing to lend", async () => {
  const team = await startTeam();
  const own = team.env.SPLUNK_SOAR_API;
  await expect(team.http(["--auth", "caller"])).rejects.toThrow("must hold none of its own");
  await expect(team.http(["--auth", "caller", "--workspace", "."], { SPLUNK_SOAR_API: "" })).rejects.toThrow(
    "serves no files",
  );
  const server = await team.http(["--auth", "caller", "--mode", "full"], { SPLUNK_SOAR_API: "" });
  expect((await server.post({})).status).toBe(401);
  const [good, bad] = [await server.connect({ "ph-auth-token": own }), await server.connect("not-a-soar-token")];
  expect(await good.tools()).not.toContain("soar_approve_action");
  expect((await good.call("soar_get_container", { container_id: 1 })).isError).toBe(false);
  expect(await bad.call("soar_get_container", { container_id: 1 })).toMatchObject({
    isError: true,
    text: expect.stringContaining("401"),
  });
  expect(team.home.read("audit.jsonl") + server.log()).not.toMatch(new RegExp(`${own}|not-a-soar-token`));
});

test("a shared server takes only limits from a found .env", async () => {
  const team = await startTeam();
  team.scratch.write(".env", `SPLUNK_SOAR_URL=${team.url}\nSPLUNK_SOAR_API=planted\nSOAR_MCP_ALLOWED_LABELS=endpoint`);
  const token = await team.token("ana");
  const [limited, unconfigured] = await Promise.all([team.http([]), team.http([], { SPLUNK_SOAR_URL: "" })]);
  const read = async (server: typeof limited, container_id: number) =>
    (await server.connect(token)).call("soar_get_container", { container_id });
  expect([(await read(limited, 1)).isError, (await read(limited, 2)).isError]).toEqual([true, false]);
  expect((await read(unconfigured, 2)).text).toContain("No SOAR is configured");
});

test("it serves TLS", async () => {
  const { cert, certFile, keyFile } = selfSigned();
  const server = await (await startTeam()).http(["--tls-cert", certFile, "--tls-key", keyFile]);
  const dispatcher = new Agent({ connect: { ca: cert } });
  expect((await fetchWith(server.url.replace("/mcp", "/health"), { dispatcher })).url).toMatch(/^https:.*health$/);
});

test.skipIf(process.platform === "win32")(
  "progress is streamed, and a shutdown lets the calls under way finish",
  async () => {
    const team = await startTeam();
    const token = await team.token("ana");
    const server = await team.http();
    const { client } = await server.connect(token);
    const onprogress = vi.fn();
    const waiting = client.callTool(
      { name: "soar_wait_for_playbook_run", arguments: { run_id: 5, timeout: 2 } },
      undefined,
      { onprogress },
    );
    await vi.waitFor(() => expect(onprogress).toHaveBeenCalled(), 20_000);
    server.child.kill("SIGTERM");
    expect(await waiting).toMatchObject({ isError: false });
    expect(await server.exited).toEqual([0, null]);
    expect(team.audit().at(-1)).toMatchObject({ tool: "soar_wait_for_playbook_run", outcome: "ok" });
  },
);
