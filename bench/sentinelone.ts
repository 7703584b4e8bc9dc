// The size and speed of the SentinelOne toolset, against the stand-in: npm run bench -- sentinelone
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { sentinelOneStandIn } from "../src/sandbox/sentinelone/index.ts";
import { serve } from "../src/sandbox/server.ts";
import { printTable } from "./corpus-files.ts";
import { BARE_NODE, type CommandLine, scratch, soarctl } from "./timing.ts";

const standIn = sentinelOneStandIn();
let assets = 0;
const { url, close } = await serve((request) => {
  if (!request.path.endsWith("/assets")) return standIn.handle(request);
  const [skip = 0, limit = 0] = ["skip", "limit"].map((name) => Number(request.query.get(name)));
  const data = Array.from({ length: Math.min(limit, assets - skip) }, (_, at) => ({
    id: String(skip + at),
    name: `host-${skip + at}`,
    category: "Workstation",
  }));
  return { json: { data, pagination: { totalCount: assets } } };
});
const env = { ...standIn.environment(url), SOARCTL_HOME: scratch };

/** The stand-in shares this process, so nothing here may block it. */
async function median(rounds: number, work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round += 1) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[rounds >> 1] as number;
}

function timeOf([program, ...args]: CommandLine, rounds: number): Promise<number> {
  return median(rounds, () => promisify(execFile)(program, args, { env, maxBuffer: 2 ** 28 }));
}

function timeOfAll(size: number): Promise<number> {
  assets = size;
  return timeOf(soarctl("s1", "inventory", "list", "--all"), 3);
}

const [command, ...args] = soarctl("mcp", "--toolsets", "sentinelone");
const client = new Client({ name: "bench", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env }));
const { tools } = await client.listTools();
const call = await median(301, () => client.callTool({ name: "cve_database_status" }));
await client.close();

const ratio = (ours: number, theirs: number) =>
  `${ours.toFixed(0)} / ${theirs.toFixed(0)} ms = ${(ours / theirs).toFixed(1)}`;
printTable(
  ["Measure", "Result", "Target"],
  [
    [`Tokens of \`tools/list\` (${tools.length} tools)`, String(Math.ceil(JSON.stringify(tools).length / 4)), "7000"],
    ["An MCP call, with its request on loopback", `${call.toFixed(1)} ms`, ""],
    [
      "`s1 alert list` against `node -e 0`",
      ratio(await timeOf(soarctl("s1", "alert", "list"), 11), await timeOf(BARE_NODE, 11)),
      "",
    ],
    ["`--all` on 100,000 assets against 10,000", ratio(await timeOfAll(100_000), await timeOfAll(10_000)), "12"],
  ],
);
await close();
