// A guarded call against a direct call to the same backend: npm run bench -- guard
// Splunk is the stand-in on loopback and takes no time to search, which is the worst case for a proxy.
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { stringify } from "yaml";
import { checkSpl } from "../src/languages/spl/check.ts";
import { parseSpl } from "../src/languages/spl/parse.ts";
import { serve } from "../src/sandbox/server.ts";
import { splunkStandIn } from "../src/sandbox/splunk/index.ts";
import { type Role, searchRulesOf } from "../src/splunk/guard-policy.ts";
import { profileDocument, profilePolicy } from "../src/splunk/guard-profiles.ts";
import { printTable } from "./corpus-files.ts";
import { scratch, soarctl } from "./timing.ts";

const TARGET = 2.5;
const standIn = splunkStandIn();
const splunk = await serve((request) => {
  const rows = /^\/results\/(\d+)$/.exec(request.path)?.[1];
  return rows
    ? { json: { results: Array.from({ length: Number(rows) }, (_, at) => event(at)) } }
    : standIn.handle(request);
});

function event(at: number) {
  const [host, user] = [`web-${at % 7}`, `user${at}`];
  const _raw = `Jan 2 09:15:${at % 60} ${host} sshd[${4000 + at}]: Failed publickey for ${user} from 203.0.113.${at % 250} port=${50_000 + at}`;
  return { _time: new Date(1_780_000_000_000 + at * 1000).toISOString(), host, user, sourcetype: "syslog", _raw };
}

async function connect([command, ...args]: string[], env: Record<string, string>): Promise<Client> {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command: command as string, args, env, cwd: scratch }));
  return client;
}

const median = (times: number[]) => times.sort((a, b) => a - b)[times.length >> 1] as number;

/** `rows` is absent for a backend that answers at once, without asking Splunk. */
async function compare(rows: number | undefined, asksParser: boolean, calls: number) {
  const env: Record<string, string> = rows ? { RESULTS_URL: `${splunk.url}/results/${rows}` } : {};
  const backend = { command: process.execPath, args: [resolve("test/guard/backend.mjs")], env };
  const policy = profileDocument("strict");
  writeFileSync(join(scratch, "backend.json"), JSON.stringify({ mcpServers: { backend } }));
  writeFileSync(
    join(scratch, "policy.yaml"),
    stringify({ ...policy, spl: { ...policy.spl, use_splunk_parser: asksParser } }),
  );
  const guard = soarctl("guard", "serve", "--policy", "policy.yaml", "--backend", "backend.json");
  const clients = [
    await connect(guard, { ...standIn.environment(splunk.url), SOARCTL_HOME: scratch }),
    await connect([backend.command, ...backend.args], env),
  ];
  const times = clients.map((): number[] => []);
  for (let call = 0; call < calls; call += 1) {
    // No two searches are the same.
    const query = `index=main sourcetype=syslog "Failed" user=u${call} earliest=-4h | stats count by host | sort - count`;
    for (const [at, client] of clients.entries()) {
      const start = performance.now();
      const result = await client.callTool({ name: "run_oneshot_search", arguments: { query } });
      times[at]?.push(performance.now() - start);
      if (result.isError) throw new Error(JSON.stringify(result));
    }
  }
  await Promise.all(clients.map((client) => client.close()));
  const [guarded = 0, direct = 0] = times.map(median);
  const ratio = guarded / direct;
  return [
    rows ? `Fetches ${rows} events from Splunk` : "Answers at once",
    asksParser ? "yes" : "no",
    `${guarded.toFixed(2)} / ${direct.toFixed(2)}`,
    `${ratio.toFixed(2)}${ratio > TARGET ? " (missed)" : ""}`,
  ];
}

printTable(
  ["Backend", "Splunk's parser asked", "Guarded / direct (ms)", `Ratio (target ${TARGET})`],
  [
    await compare(10, true, 2000),
    await compare(100, true, 1000),
    await compare(1000, true, 200),
    await compare(undefined, false, 4000),
    await compare(undefined, true, 2000),
  ],
);
await splunk.close();

const strict = profilePolicy("strict");
const rules = searchRulesOf(strict, strict.roles.analyst as Role);
/** Each sample judges as much text. A short search alone mostly ends before the garbage that it made is collected. */
function judging(piece: string, length: number): number {
  const text = `index=main ${piece.repeat(length / piece.length)} z`;
  const times = 190_000 / length;
  const start = process.cpuUsage();
  for (let at = 0; at < times; at += 1) checkSpl(parseSpl(text), rules, { earliest: "-24h", now: Date.now() / 1000 });
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / times;
}
printTable(
  ["Repeated text", "190,000 / 19,000 characters (CPU ms)", "Ratio"],
  ["a OR ", "(a=1) ", "| eval a=1 ", "[search index=main | fields a] ", '"a" ```b``` '].map((piece) => {
    const samples = Array.from({ length: 15 }, () => [judging(piece, 190_000), judging(piece, 19_000)]);
    const [large = 0, small = 0] = [0, 1].map((size) => median(samples.map((sample) => sample[size] as number)));
    return [JSON.stringify(piece), `${large.toFixed(1)} / ${small.toFixed(1)}`, (large / small).toFixed(1)];
  }),
);
