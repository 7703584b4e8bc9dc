import { expect, test } from "vitest";
import { fixture } from "../support/cli.ts";
import { startHttp } from "../support/gate.ts";
import { shipping } from "../support/shipping.ts";

const TESTS = "tests/Host_Isolation.test.yaml";

test("a push sends nothing while a test of what it would send does not pass", async () => {
  const { scratch, run, statuses, editHere, stored } = await shipping({ pulled: true });
  const sound = fixture("playbooks/Host_Isolation.test.yaml").replace("playbook: ", "playbook: ../pb/");
  scratch.write(TESTS, sound.replace("hostname: laptop-7", "hostname: laptop-8"));
  editHere("Url_Reputation", "first");
  expect(await statuses("push", "pb")).toMatchObject({ Url_Reputation: "pushed", Host_Isolation: "unchanged" });

  editHere("Host_Isolation", "second");
  expect(await run(["push", "pb"])).toMatchObject({ code: 1, stdout: expect.stringMatching(/refused.*laptop-8/s) });
  scratch.write(TESTS, "playbook: [");
  expect(await run(["push", "pb"])).toMatchObject({ code: 1, stdout: expect.stringContaining("is not valid YAML") });
  expect(stored("Host_Isolation").json).not.toContain('"second"');
  expect(await statuses("push", "pb", "--no-test")).toMatchObject({ Host_Isolation: "pushed" });

  scratch.write(TESTS, sound);
  editHere("Host_Isolation", "third");
  expect(await statuses("push", "pb")).toMatchObject({ Host_Isolation: "pushed" });
});

test("a revision is tested if it is the version in the work tree", async () => {
  const { scratch, run, editHere } = await shipping({ pulled: true });
  scratch.write(TESTS, "playbook: ../pb/Host_Isolation.json\ntests: [{ name: a, expect: { status: failed } }]");
  editHere("Host_Isolation", "first");
  scratch.commit();
  const pushed = () => run(["push", "HEAD:pb", "--dry-run", "--force"]);
  expect((await pushed()).stdout).toContain("it fails `soarctl test`");
  scratch.replace("pb/Host_Isolation.py", "edr_prod", "edr_test");
  expect(await pushed()).toMatchObject({ code: 0, stderr: expect.stringContaining("were not run") });
});

test("a shared server runs the tests before a push only if it may run code, and its callers cannot skip them", async () => {
  const { scratch, home, env, json, editHere, stored } = await shipping({ pulled: true });
  scratch.write(TESTS, "playbook: ../pb/Host_Isolation.json\ntests: [{ name: a, expect: { status: failed } }]");
  editHere("Host_Isolation", "first");
  const { token } = (await json(["token", "create", "laptop", "--user", "ana"])).result;
  const connect = async () =>
    (await startHttp(scratch.root, ["--mode", "full", "--workspace", "."], env)).connect(token);
  const runsNoCode = await connect();
  home.write("config.yaml", "gate: { run_code_over_http: true }");
  const runsCode = await connect();

  const paths = ["pb"];
  expect((await runsCode.call("soar_push", { paths })).text).toMatch(/refused.*it fails `playbook_test`/s);
  expect((await runsCode.call("soar_push", { paths, test: false })).text).toContain("only for a person at a shell");
  const untested = await runsNoCode.call("soar_push", { paths, dry_run: true });
  expect(untested.text).toContain("The tests of 1 item were not run: this server runs no code.");
  expect(untested.text).not.toContain("refused");
  const held = (await runsNoCode.call("soar_push", { paths })).text;
  expect(held).toMatch(/^Held for approval.*were not run/s);
  expect(held.match(/in the category Isolation/g)).toHaveLength(1);
  expect(stored("Host_Isolation").json).not.toContain('"first"');
});
