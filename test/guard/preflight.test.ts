import { expect, test } from "vitest";
import { SPLUNK_DATA, splunkStandIn } from "../../src/sandbox/splunk/index.ts";
import { rig } from "./rig.ts";

const ADMIN = { GUARD_SPLUNK_TOKEN: "sandbox-splunk-admin" };
const inheriting = (roles: object) =>
  rig(
    "strict",
    {},
    splunkStandIn({
      ...SPLUNK_DATA,
      roles: { ...SPLUNK_DATA.roles, user: { capabilities: [], imported_roles: ["ops/old", "assistant"] }, ...roles },
    }),
  );

test("a right that is inherited at any remove stops the start", async () => {
  const { start, audit } = await inheriting({ "ops/old": { capabilities: ["delete_by_keyword"] } });
  expect(await start()).toMatchObject({ code: 3, stderr: expect.stringContaining("assistant has delete_by_keyword") });
  expect(audit()).toMatchObject([{ event: "preflight", decision: "refused", offending: ["delete_by_keyword"] }]);
});

test("so does whatever cannot be read", async () => {
  const { start } = await inheriting({});
  const cases = {
    "roles cannot be read": {},
    "did not accept": { GUARD_SPLUNK_TOKEN: "wrong" },
    "are not set": { GUARD_SPLUNK_TOKEN: "" },
  };
  for (const [words, env] of Object.entries(cases))
    expect(await start(env)).toMatchObject({ code: 3, stderr: expect.stringContaining(words) });
});

test("a backend's own account is checked too", async () => {
  const { start, useBackend, backend } = await rig();
  useBackend({ ...backend, env: { SPLUNK_HOST: "127.0.0.1", SPLUNK_TOKEN: ADMIN.GUARD_SPLUNK_TOKEN } });
  expect((await start()).stderr).toContain("admin has admin_all_objects");
});

test("overriding and skipping are on record, after any log in the earlier format has been set aside", async () => {
  const { start, audit, scratch } = await rig();
  scratch.write("guard-audit.jsonl", '{"ts": 1.5, "kind": "decision"}\n');
  const overridden = await start({ ...ADMIN, GUARD_ALLOW_OVERPRIVILEGED: "yes" });
  expect([overridden.code, (await start(ADMIN, ["--skip-preflight"])).code]).toEqual([0, 0]);
  expect(audit().map(({ event, decision }) => decision ?? event)).toEqual(["overridden", "alert", "skipped", "alert"]);
  expect(audit(/guard-audit.jsonl.unchained-\d+/.exec(overridden.stderr)?.[0])).toEqual([
    { ts: 1.5, kind: "decision" },
  ]);
});

test("a bad backend file exits 2 with its cause", async () => {
  const { start, useBackend } = await rig();
  const cases = {
    comand: { comand: "x" },
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the file's way to name a variable
    "variable UNSET_NAME": { url: "${UNSET_NAME}" },
    "must be an address": { url: "8003" },
  };
  for (const [words, server] of Object.entries(cases)) {
    useBackend(server);
    expect(await start()).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  }
});
