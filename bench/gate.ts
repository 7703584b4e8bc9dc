// What the gate costs, and whether it holds under load: npm run bench -- gate
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client, type ProtocolEra, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { buildSync } from "esbuild";
import { Tokens } from "../src/gate/tokens.ts";
import { serve } from "../src/sandbox/server.ts";
import { printTable } from "./corpus-files.ts";
import { scratch, soarctl } from "./timing.ts";

const [CLIENTS, CALLS] = [64, 20_000];
const ERAS = ["legacy", "modern"] as const;
const [ROUNDS, CALLS_PER_ROUND] = [31, 300];

Object.assign(process.env, { SOARCTL_HOME: join(scratch, "home"), SOARCTL_TOKEN_KEY: "k".repeat(32) });
const env = process.env as Record<string, string>;
const tokens = new Tokens();
const expires = new Date(Date.now() + 3_600_000).toISOString();
const tokenFor = async (name: string, credential?: string) =>
  (await tokens.create({ name, user: name, principal: "human", expires, rate_limit: 0, credential })).secret;

// Inside the project, where it finds its packages.
const echoServer = "node_modules/.cache/soarctl/echo-server.mjs";
buildSync({
  entryPoints: ["bench/echo-server.ts"],
  outfile: echoServer,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
});

async function startHttp(args: string[], more: object = {}) {
  const child = spawn(process.execPath, args, { env: { ...env, ...more }, stdio: ["ignore", "ignore", "pipe"] });
  process.on("exit", () => child.kill());
  const [line] = await once(createInterface(child.stderr), "line");
  return { child, url: new URL(line.slice(line.indexOf("http"))) };
}

async function connected(
  transport: StdioClientTransport | StreamableHTTPClientTransport,
  era: ProtocolEra,
): Promise<Client> {
  const mode = era === "modern" ? { pin: "2026-07-28" } : era;
  const client = new Client({ name: "bench", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(transport);
  return client;
}

/** The SDK's client hangs a listener on one signal for each request, and warns after 1,500. */
const overHttp = (url: URL, token: string, era: ProtocolEra) =>
  connected(
    new StreamableHTTPClientTransport(url, {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
      fetch: (target, init) => fetch(target, { ...init, signal: null }),
    }),
    era,
  );

/** The median microseconds of a call to each. They take turns, so that a busy moment slows them all. */
async function raceCalls(clients: Client[], text: string): Promise<number[]> {
  const times = clients.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [at, client] of clients.entries()) {
      const start = performance.now();
      for (let call = 0; call < CALLS_PER_ROUND; call += 1)
        if ((await client.callTool({ name: "echo", arguments: { text } })).isError) throw new Error("echo failed");
      times[at]?.push(((performance.now() - start) * 1000) / CALLS_PER_ROUND);
    }
  }
  return times.map((own) => own.sort((a, b) => a - b)[ROUNDS >> 1] as number);
}

async function measureOverhead(): Promise<void> {
  const kinds = ["gate", "bare"];
  const servers = await Promise.all(kinds.map((kind) => startHttp([echoServer, kind, "http"])));
  const token = await tokenFor("echo");
  const pairs: Record<string, Client[]> = {};
  for (const era of ERAS) {
    const name = era === "modern" ? "2026" : "2025";
    pairs[`stdio, ${name}, audited`] = await Promise.all(
      kinds.map((kind) =>
        connected(new StdioClientTransport({ command: process.execPath, args: [echoServer, kind], env }), era),
      ),
    );
    pairs[`HTTP, ${name}, token, audited`] = await Promise.all(servers.map(({ url }) => overHttp(url, token, era)));
  }
  const line = "2027-01-02T10:00:00Z host=fin-laptop-07 user=dana url=https://files.example/a action: allowed\n";
  const rows: string[][] = [];
  for (const [transport, clients] of Object.entries(pairs)) {
    for (const text of [line, line.repeat(20)]) {
      const [ours = 0, bare = 0] = await raceCalls(clients, text);
      rows.push([
        transport,
        String(text.length),
        `${ours.toFixed(0)} / ${bare.toFixed(0)}`,
        (ours / bare).toFixed(2),
        ours / bare > 2 ? "2 (missed)" : "2",
      ]);
    }
    await Promise.all(clients.map((client) => client.close()));
  }
  for (const { child } of servers) child.kill();
  printTable(["An echo through the gate", "Characters", "Gate / bare SDK (µs)", "Ratio", "Target"], rows);
}

/** Half of the clients speak each era. Each has its own SOAR credential, and the stand-in names in each answer the one that it was sent. */
async function measureLoad(): Promise<void> {
  const upstream = await serve(({ path, headers }) => ({
    json: path.startsWith("/rest/artifact/")
      ? { id: 1, name: `seen as ${String(headers["ph-auth-token"]).split("-").at(-1)}.` }
      : {},
  }));
  const secrets = await Promise.all(
    Array.from({ length: CLIENTS }, (_, at) => tokenFor(`user${at}`, `credential-${at}`)),
  );
  const [, ...command] = soarctl("mcp", "--transport", "streamable-http", "--port", "0", "--toolsets", "soar");
  const audit = join(scratch, "load.jsonl");
  const { child, url } = await startHttp(command, { SPLUNK_SOAR_URL: upstream.url, GUARD_AUDIT_PATH: audit });
  const clients = await Promise.all(secrets.map((secret, at) => overHttp(url, secret, at % 2 ? "modern" : "legacy")));

  const memory: string[] = [];
  let [started, errors, crossed] = [0, 0, 0];
  const start = performance.now();
  await Promise.all(
    clients.map(async (client, at) => {
      while (started < CALLS) {
        started += 1;
        if (started % (CALLS / 10) === 0)
          memory.push((Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)])) / 1024).toFixed(0));
        const result = await client
          .callTool({ name: "soar_get_artifact", arguments: { artifact_id: 1 } })
          .catch(() => undefined);
        if (!result || result.isError) errors += 1;
        else if (!JSON.stringify(result.content).includes(`seen as ${at}.`)) crossed += 1;
      }
    }),
  );
  const rate = ((CALLS * 1000) / (performance.now() - start)).toFixed(0);
  await Promise.all([...clients.map((client) => client.close()), upstream.close()]);
  child.kill();
  await once(child, "exit");
  const [program, ...verify] = soarctl("audit", "verify", "--json", "--file", audit);
  const { status, records } = JSON.parse(String(execFileSync(program, verify)));
  printTable(
    ["Clients", "Calls", "A second", "Errors", "Crossed", "Audit", "Server's memory at each tenth (MB)"],
    [[CLIENTS, CALLS, rate, errors, crossed, `${records} records, ${status}`, memory.join(" ")]],
  );
}

const [only] = process.argv.slice(2);
if (only !== "load") await measureOverhead();
if (only !== "overhead") await measureLoad();
