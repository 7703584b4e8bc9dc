import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, Scratch } from "../../support/cli.ts";
import { auditRecords } from "../../support/gate.ts";
import { selfSigned } from "../../support/server.ts";
import { shipping } from "../../support/shipping.ts";

test("a soar: reference is an id, a name or a repository, and its reading is audited", async () => {
  const { scratch, run, statuses, home } = await shipping({ scratch: new Scratch("playbooks") });
  await run(["drift"]);
  expect(readdirSync(home.root)).toEqual([]);
  expect(await statuses("drift", "soar:2", "soar:local/Phishing_Triage", "soar:Url_Reputation")).toEqual({
    Host_Isolation: "clean",
    Phishing_Triage: "clean",
    Url_Reputation: "clean",
  });
  expect(JSON.stringify(auditRecords(home.root))).toContain("playbook_drift");
  expect(Object.values(await statuses("diff", "soar:local/", "."))).toEqual(Array(5).fill("same"));
  await run(["unpack", "soar:local/custom_functions/defang_url", "--out", "out"]);
  expect(scratch.read("out/defang_url.py")).toBe(fixture("playbooks/custom_functions/defang_url.py"));
});

test("a missing playbook is bad input, and a failing instance an outside failure", async () => {
  const { run } = await shipping();
  expect(await run(["show", "soar:local/Phishing"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("local/Phishing_Triage (id 4)"),
  });
  expect(await run(["check", "soar:4"], { SPLUNK_SOAR_API: "wrong-token" })).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("Check the token"),
  });
});

test("check --live and a saved catalogue give the same findings, and the file holds no secret", async () => {
  const { scratch, run, json, store, close } = await shipping({ scratch: new Scratch("playbooks") });
  expect((await json(["check", "--live"])).result.playbooks.flatMap(({ findings }) => findings)).toEqual([]);
  store.named("asset", "edr_prod").name = "edr_prod2";
  const live = await json(["check", "--live"]);
  expect(live.result.playbooks.flatMap(({ findings }) => findings)).toMatchObject([
    { rule: "unknown-asset", block: "isolate_host" },
  ]);
  await run(["soar", "catalogue", "save", "prod.json"]);
  expect(scratch.read("prod.json")).not.toMatch(/sandbox-key|api_key|example\.com/);
  expect((await run(["soar", "catalogue", "save", "Host_Isolation.json"])).stderr).toContain("is not a catalogue");
  await close();
  expect(await json(["check", "--catalogue", "prod.json"])).toEqual(live);
});

test("what the account may not read is left unchecked, and said so", async () => {
  const { json, fail } = await shipping({ scratch: new Scratch("playbooks") });
  fail(/GET \/rest\/asset/, { response: { status: 403, json: { failed: true } } });
  expect(await json(["check", "--live"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("may not read the assets"),
  });
});

test("doctor passes a sound set-up, and gives a next step for a missing permission", async () => {
  const { json, fail, writes, mcp } = await shipping();
  fail(/GET \/rest\/asset/, { response: { status: 403, json: { failed: true } } });
  const { code, result } = await json(["doctor"], { SOAR_MCP_MODE: "standard" });
  expect([code, result.soar_version, writes()]).toEqual([0, "8.5.0.248", []]);
  expect(result.checks.filter(({ status }) => status !== "ok")).toMatchObject([
    { code: "cannot_read_asset", next: 'Give its role "view" on assets.' },
    { code: "write_tools_without_confirmation" },
  ]);
  const { client, call } = await mcp();
  expect((await call("soar_diagnose", { as_json: true })).text).toMatch(
    new RegExp(`"enabled_tools": ?${(await client.listTools()).tools.length}\\b`),
  );
});

test("doctor answers with nothing configured, with a bad token, and names the fingerprint that fixes a certificate", async () => {
  const { json } = await shipping({ tls: selfSigned() });
  const codes = ({ result }) => result.checks.filter(({ status }) => status === "error").map(({ code }) => code);
  expect(codes(await json(["doctor"], { SPLUNK_SOAR_URL: "" }))).toEqual(["not_configured"]);
  const direct = { HTTPS_PROXY: "", https_proxy: "" };
  const untrusted = await json(["doctor"], direct);
  expect([untrusted.code, codes(untrusted)]).toEqual([3, ["version_probe_failed", "certificate_untrusted"]]);
  const pinned = { ...direct, SOAR_MCP_FINGERPRINT: /FINGERPRINT=(\S+)/.exec(JSON.stringify(untrusted.result))[1] };
  expect(codes(await json(["doctor"], pinned))).toEqual([]);
  expect(codes(await json(["doctor"], { ...pinned, SPLUNK_SOAR_API: "wrong-token" }))).toEqual([
    "version_probe_failed",
  ]);
});
