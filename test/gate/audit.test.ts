import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { Audit } from "../../src/gate/audit/audit.ts";
import { AuditFile } from "../../src/gate/audit/file.ts";
import { verifyAudit } from "../../src/gate/audit/read.ts";
import { gateSettings } from "../../src/gate/settings.ts";
import { FileLock } from "../../src/platform/lock.ts";
import { Scratch } from "../support/cli.ts";
import { auditRecords } from "../support/gate.ts";
import { startServer } from "../support/server.ts";
import { NOTE, startTeam } from "../support/team.ts";

async function logOf(records: number, maxBytes = 2 ** 20) {
  const scratch = new Scratch();
  const open = () => new AuditFile(scratch.path("audit.jsonl"), maxBytes);
  const writers = [open(), open()];
  for (let at = 1; at <= records; at += 1)
    await writers[Number(at % 3 === 0)].append([{ event: "call", tool: `tool ${at} \u2028é` }]);
  return { scratch, log: writers[0] };
}

test.each([
  [
    "an edited record",
    (lines: string[]) => lines.with(2, lines[2].replace("tool 3", "tool 9")),
    ":3: the record was edited",
  ],
  [
    "an edited last record",
    (lines: string[]) => lines.with(5, lines[5].replace("tool 6", "tool 9")),
    ":6: the record was edited",
  ],
  ["a removed record", (lines: string[]) => lines.toSpliced(2, 1), "record 4 stands where 3 should"],
  ["a removed first record", (lines: string[]) => lines.slice(1), "record 2 stands where 1 should"],
  ["a removed last record", (lines: string[]) => lines.slice(0, -1), "ends at record 5, but 6 were written"],
  ["an emptied log", () => [], "ends at record 0"],
  [
    "reordered records",
    (lines: string[]) => lines.with(1, lines[2]).with(2, lines[1]),
    "record 3 stands where 2 should",
  ],
])("audit verify finds %s, and later records do not hide it", async (_name, tamper, problem) => {
  const { scratch, log } = await logOf(6);
  scratch.write(
    "audit.jsonl",
    tamper(scratch.read("audit.jsonl").trimEnd().split("\n"))
      .map((line) => `${line}\n`)
      .join(""),
  );
  expect(scratch.run(["audit", "verify", "--file", "audit.jsonl"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(problem),
  });
  await log.append([{ event: "call" }]);
  expect((await verifyAudit(log)).status).toBe("broken");
});

test("a copy saved with a byte order mark and CRLF still verifies", async () => {
  const { scratch, log } = await logOf(3);
  scratch.write("audit.jsonl", `\ufeff${scratch.read("audit.jsonl").trimEnd().replaceAll("\n", "\r\n")}`);
  expect(await verifyAudit(log)).toMatchObject({ status: "intact", records: 3 });
});

test("the chain runs through rotated files, and the oldest can be archived", async () => {
  const { log } = await logOf(20, 1000);
  const [oldest, ...others] = log.rotatedFiles();
  expect(others.length).toBeGreaterThan(1);
  expect(await verifyAudit(log)).toMatchObject({ status: "intact", records: 20 });
  rmSync(oldest);
  expect((await verifyAudit(log)).status).toBe("broken");
  expect((await verifyAudit(log, Number(oldest.split(".").at(-1)) + 1)).status).toBe("intact");
});

test("a read's record follows its answer, yet keeps its place and survives an exit", async () => {
  const scratch = new Scratch();
  const audit = new Audit(gateSettings({ audit_file: scratch.path("audit.jsonl") }), () => {});
  const events = () => auditRecords(scratch.root).map(({ event }) => event);
  audit.recordLater(() => ({ event: "first read" }));
  audit.recordLater(() => ({ event: "second read" }));
  await audit.recordOrRefuse({ event: "intent" });
  expect(events()).toEqual(["first read", "second read", "intent"]);
  audit.recordLater(() => ({ event: "last read" }));
  process.listeners("exit").at(-1)(0);
  expect(events().at(-1)).toBe("last read");
  expect(await verifyAudit(audit.file)).toMatchObject({ status: "intact", records: 4 });
});

test("a burst of denials raises one alert, arguments are redacted, and HEC gets a copy", async () => {
  const team = await startTeam();
  const hec = await startServer(() => ({ json: { code: 0 } }));
  team.home.write("config.yaml", `gate: { hec_url: "${hec.url}", hec_index: security }`);
  const { call } = await team.mcp([], { SOARCTL_HEC_TOKEN: "hec-token" });
  for (let attempt = 0; attempt < 10; attempt += 1)
    await call("soar_add_note", { ...NOTE, content: "password=Planted123" });

  const records = team.audit();
  expect(records.map(({ event, decision }) => decision ?? event)).toEqual(Array(11).fill("denied").with(3, "alert"));
  expect(records[0].arguments.content).toBe("password=«redacted»");
  const events = () => hec.requests.flatMap(({ body }) => String(body).split("\n")).map((line) => JSON.parse(line));
  await vi.waitFor(() => expect(events().map(({ event }) => event)).toEqual(records), 20_000);
  expect(events()[0].index).toBe("security");
  expect(hec.requests[0]).toMatchObject({
    path: "/services/collector/event",
    headers: { authorization: "Splunk hec-token" },
  });
  expect((await team.json(["audit", "show", "--decision", "denied", "--limit", "2"])).result.records).toEqual(
    records.slice(-2),
  );
});

test("a server keeps answering while the log is locked, and a write waits for its record", async () => {
  const team = await startTeam();
  const { call } = await team.mcp(["--mode", "standard"]);
  const { write } = await new FileLock(team.home.path("audit.jsonl.lock")).hold(async () => {
    const write = call("soar_add_note", NOTE);
    for (let reads = 0; reads < 20; reads += 1)
      expect((await call("soar_get_container", { container_id: 1 })).isError).toBe(false);
    expect(team.writes()).toEqual([]);
    expect(existsSync(team.home.path("audit.jsonl"))).toBe(false);
    return { write };
  });
  expect((await write).isError).toBe(false);
  expect((await team.json(["audit", "verify"])).result).toMatchObject({ status: "intact", records: 22 });
});

test("a halt stops a write that waits for the log", async () => {
  const team = await startTeam();
  const { call } = await team.mcp(["--mode", "standard"]);
  const { write } = await new FileLock(team.home.path("audit.jsonl.lock")).hold(async () => {
    const write = call("soar_add_note", NOTE);
    for (let reads = 0; reads < 20; reads += 1) await call("soar_get_container", { container_id: 1 });
    team.home.write("halt.json", JSON.stringify({ version: 1, since: "now", by: "ana" }));
    return { write };
  });
  expect((await write).text).toContain("halted");
  expect(team.writes()).toEqual([]);
});

test("a log that rotates while it is read is intact", async () => {
  const { log } = await logOf(1, 300);
  let isBusy = true;
  const writing = (async () => {
    // With no end, a slow reader would give the writer time to make each round longer than the last.
    for (let left = 300; isBusy && left > 0; left -= 1)
      await log.append([{ event: "call" }]).then(() => new Promise(setImmediate));
  })();
  const verdicts = [];
  for (let round = 0; round < 5; round += 1) verdicts.push(await verifyAudit(log));
  isBusy = false;
  await writing;
  expect(verdicts.flatMap(({ problems }) => problems)).toEqual([]);
  expect(verdicts[4].records).toBeGreaterThan(verdicts[0].records + 4);
});

test("a record that is half written, even up to a closing brace, is no damage", async () => {
  const { log } = await logOf(2);
  appendFileSync(log.path, '{"version":1,"seq":3,"caller":{"id":"a"}');
  expect(await verifyAudit(log)).toMatchObject({ status: "intact", records: 2 });
});

test("a shared server withholds what it cannot record, and answers again once it can", async () => {
  const team = await startTeam();
  const token = await team.token("ana");
  const server = await team.http();
  const { call } = await server.connect(token);
  renameSync(team.home.path("audit.jsonl"), team.home.path("aside"));
  mkdirSync(team.home.path("audit.jsonl"));
  for (const container_id of [1, 999])
    expect(await call("soar_get_container", { container_id })).toMatchObject({
      isError: true,
      text: expect.stringMatching(/^The answer is withheld/),
    });
  rmSync(team.home.path("audit.jsonl"), { recursive: true });
  renameSync(team.home.path("aside"), team.home.path("audit.jsonl"));
  expect((await call("soar_get_container", { container_id: 1 })).isError).toBe(false);
  expect(team.audit().at(-1)).toMatchObject({ tool: "soar_get_container", outcome: "ok" });
  expect(server.log()).toContain("cannot be written");
});
