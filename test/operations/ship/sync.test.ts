import { existsSync, readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, Scratch } from "../../support/cli.ts";
import { child, playbook } from "../../support/graphs.ts";
import { shipping } from "../../support/shipping.ts";

const TRIAGE = "pb/Phishing_Triage.json";
const IMPORT = "POST /rest/import_playbook";

test("pull writes SOAR's own bytes, and a push after it sends nothing", async () => {
  const { scratch, statuses, writes } = await shipping();
  expect(Object.values(await statuses("pull", "--out", "pb"))).toEqual(Array(6).fill("written"));
  for (const name of ["Phishing_Triage.json", "Phishing_Triage.py", "custom_functions/defang_url.py"])
    expect(scratch.read(`pb/${name}`)).toBe(fixture(`playbooks/${name}`));
  expect(new Set(Object.values(await statuses("push", "pb")))).toEqual(new Set(["unchanged"]));
  expect(writes()).toEqual([]);
});

test("line ends, a byte order mark and reformatted JSON are no change", async () => {
  const { scratch, statuses, writes } = await shipping({ pulled: true });
  scratch.write(TRIAGE, `\ufeff${JSON.stringify(JSON.parse(scratch.read(TRIAGE)), null, 2)}\r\n`);
  scratch.write("pb/Phishing_Triage.py", `\ufeff${scratch.read("pb/Phishing_Triage.py").replaceAll("\n", "\r\n")}\r\n`);
  expect((await statuses("push", "pb")).Phishing_Triage).toBe("unchanged");
  expect(writes()).toEqual([]);
});

test("pull takes what changed there, and keeps what changed here even once committed", async () => {
  const { scratch, statuses, editHere, editThere, json } = await shipping({ pulled: true });
  editHere("Phishing_Triage", "mine");
  editHere("Host_Isolation", "mine");
  rmSync(scratch.path("pb/Finding_Response.json"));
  rmSync(scratch.path("pb/Finding_Response.py"));
  scratch.commit();
  expect(scratch.git("ls-files")).not.toContain(".soarctl");
  editThere("Host_Isolation", "theirs");
  editThere("Url_Reputation", "theirs");
  const names = ["Finding_Response", "Host_Isolation", "Phishing_Triage", "Url_Reputation"];
  const of = (all) => names.map((name) => all[name]);

  expect(of(await statuses("status", "pb"))).toEqual(["deleted", "diverged", "ahead", "behind"]);
  expect(of(await statuses("pull", "--out", "pb"))).toEqual(["kept", "refused", "kept", "written"]);
  expect(scratch.git("status", "--porcelain")).toBe(" M pb/Url_Reputation.json\n");

  const { result } = await json(["pull", "Host_Isolation", "--out", "pb", "--force"]);
  expect(scratch.read("pb/Host_Isolation.json")).toContain("theirs");
  expect(scratch.read(result.playbooks[0].saved.split(" and ")[0])).toContain("mine");
});

test("with no record, pull replaces no file: not a playbook, a broken one, or any other", async () => {
  const { scratch, statuses, editThere } = await shipping({ scratch: new Scratch("playbooks") });
  editThere("Host_Isolation", "theirs");
  scratch.write("Url_Reputation.json", "<<<<<<< ours\n{\n=======\n>>>>>>> theirs\n");
  rmSync(scratch.path("Finding_Response.json"));
  scratch.write("Finding_Response.py", "print('my script')");
  expect(await statuses("pull")).toMatchObject({
    Host_Isolation: "refused",
    Url_Reputation: "error",
    Finding_Response: "refused",
    Phishing_Triage: "unchanged",
  });
  expect(scratch.read("Finding_Response.py")).toBe("print('my script')");
});

test("a name from the instance cannot leave the folder, and one with a folder comes back as it went", async () => {
  const { scratch, statuses, store, editHere, editThere } = await shipping();
  store.get("playbook", 1).name = "../escaped";
  editThere("Host_Isolation", "moved", "triage/Isolate: all");
  expect(await statuses("pull", "--out", "pb")).toMatchObject({
    "../escaped": "error",
    "triage/Isolate: all": "written",
  });
  expect(readdirSync(scratch.root)).toEqual(["pb"]);
  editHere("triage/Isolate: all", "mine");
  expect(await statuses("push", "pb/triage/Isolate: all.py")).toEqual({ "triage/Isolate: all": "pushed" });
});

test("push shows the diff, saves what it replaces, and that copy restores it", async () => {
  const { run, json, editHere, statuses, writes } = await shipping({ pulled: true });
  editHere("Phishing_Triage", "mine");
  expect((await run(["push", "pb", "--dry-run"])).stdout).toMatch(/Phishing_Triage.json: pending\n.*notes/);
  expect(writes()).toEqual([]);
  const { result } = await json(["push", TRIAGE]);
  expect(result.playbooks).toMatchObject([{ status: "pushed", id: 6 }]);
  expect((await statuses("status", "pb")).Phishing_Triage).toBe("same");
  expect((await run(["soar", "playbook", "import", result.playbooks[0].saved, "--force", "--yes"])).code).toBe(0);
  expect((await json(["diff", "soar:4", "soar:local/Phishing_Triage"])).result.playbooks[0].status).toBe("same");
});

test("push sends nothing if the instance changed, unless forced and confirmed", async () => {
  const { run, statuses, editHere, editThere, writes } = await shipping({ pulled: true });
  editHere("Phishing_Triage", "mine");
  editHere("Host_Isolation", "mine");
  editThere("Host_Isolation", "theirs");
  expect(await statuses("push", "pb", "--yes")).toMatchObject({
    Host_Isolation: "refused",
    Phishing_Triage: "pending",
  });
  expect((await run(["push", "pb", "--force"])).stderr).toContain("--yes");
  expect(writes()).toEqual([]);
  expect(await statuses("push", "pb", "--force", "--yes")).toMatchObject({ Host_Isolation: "pushed" });
});

test("push sends nothing that fails the check, here or against the instance", async () => {
  const { scratch, run, editHere, store, writes } = await shipping({ pulled: true });
  scratch.replace("pb/Host_Isolation.py", "edr_prod", "edr_dev");
  editHere("Phishing_Triage", "mine");
  store.named("asset", "whois").disabled = true;
  const { code, stdout } = await run(["push", "pb"]);
  expect([code, writes()]).toEqual([1, []]);
  expect(stdout).toMatch(/\[drift\].*\[unknown-asset\]/s);
});

test("with no sync recorded push needs --yes, and takes along what is called, callees first", async () => {
  const { run, statuses, writes } = await shipping({ content: [], scratch: new Scratch("playbooks") });
  const { code, stderr } = await run(["push", "Phishing_Triage.json"]);
  expect([code === 0, writes()]).toEqual([false, []]);
  expect(stderr).toMatch(/No sync is recorded.*--yes/s);
  expect(Object.entries(await statuses("push", "Phishing_Triage.json", "--yes"))).toEqual([
    ["custom_functions/defang_url", "pushed"],
    ["Url_Reputation", "pushed"],
    ["Phishing_Triage", "pushed"],
  ]);
});

test("playbooks that call each other are both pushed", async () => {
  const { scratch, statuses } = await shipping({ content: [] });
  scratch.write(".soarctl-check.yaml", "rules:\n  recursion: off\n");
  scratch.add("A", playbook([child("b", "B", {})]));
  scratch.add("B", playbook([child("a", "A", {})]));
  expect(await statuses("push", "--yes")).toEqual({ A: "pushed", B: "pushed" });
});

test("naming the folder above the repository's makes no copies", async () => {
  const { scratch, statuses, writes } = await shipping({ pulled: true });
  rmSync(scratch.path("pb/.soarctl"), { recursive: true });
  expect((await statuses("push", ".", "--yes"))["pb/Phishing_Triage"]).toBe("refused");
  expect(writes()).toEqual([]);
});

test("a git revision is pushed as it was committed, but not over a change on the instance", async () => {
  const { scratch, statuses, editHere, editThere } = await shipping({ pulled: true });
  editHere("Phishing_Triage", "committed");
  scratch.commit();
  editHere("Host_Isolation", "not committed");
  expect(await statuses("push", "HEAD:pb", "--yes")).toMatchObject({
    Phishing_Triage: "pushed",
    Host_Isolation: "unchanged",
  });
  editThere("Host_Isolation", "theirs");
  expect((await statuses("push", "HEAD:pb", "--yes")).Host_Isolation).toBe("refused");
});

test.each([
  ["a refusal", { response: { status: 403, json: { failed: true, message: "no" } } }, "failed"],
  ["a success that changes nothing", { response: { json: { success: true } } }, "failed"],
  ["a dropped connection", { response: "drop" }, "unconfirmed"],
] as const)("after %s push says what landed, and the next one sends the rest", async (_, fault, status) => {
  const { json, statuses, editHere, fail, writes } = await shipping({ pulled: true });
  for (const name of ["Finding_Response", "Host_Isolation", "Phishing_Triage"]) editHere(name, "mine");
  fail(/import_playbook/, { ...fault, skip: 1 });
  const { code, result } = await json(["push", "pb"]);
  const changed = result.playbooks.filter((line) => line.status !== "unchanged").map((line) => line.status);
  expect([code, changed]).toEqual([3, ["pushed", status, "pending"]]);
  expect(await statuses("push", "pb")).toMatchObject({
    Finding_Response: "unchanged",
    Host_Isolation: "pushed",
    Phishing_Triage: "pushed",
  });
  expect(writes()).toEqual(Array(4).fill(IMPORT));
});

test.each(["drop", "hang"] as const)(
  "an import whose answer is lost (%s) is read back, not repeated",
  async (response) => {
    const { json, editHere, fail, writes } = await shipping({ pulled: true });
    editHere("Phishing_Triage", "mine");
    fail(/import_playbook/, { response, afterEffect: true });
    const { code, result } = await json(["push", TRIAGE], response === "hang" ? { SOAR_MCP_TIMEOUT: "2" } : {});
    expect([code, result.playbooks[0].status, writes()]).toEqual([0, "pushed", [IMPORT]]);
  },
);

test("one export that fails stops no other, and no file is written for it", async () => {
  const { scratch, json, fail } = await shipping();
  fail(/playbook\/2\/export/, { response: { status: 500, json: { failed: true, message: "broken" } } });
  const { code, result } = await json(["pull", "--out", "pb"]);
  expect([code, result.playbooks.filter(({ status }) => status === "written").length]).toEqual([3, 5]);
  expect(existsSync(scratch.path("pb/Host_Isolation.json"))).toBe(false);
});

test("the sync record of the first release still opens, and a damaged one says what to do", async () => {
  const { scratch, run, statuses, url, editHere } = await shipping({ pulled: true });
  const fingerprint = "683440738bba9efb0eeb470da3a06478432807069b6cc638a931f0edf66d6cf0";
  const synced = { "local/Host_Isolation": { id: 2, local: fingerprint, outgoing: fingerprint, remote: fingerprint } };
  scratch.write(
    "pb/.soarctl/sync.json",
    JSON.stringify({ version: 1, instances: { [url]: { repository: "local", synced } } }),
  );
  editHere("Host_Isolation", "mine");
  expect((await statuses("status", "pb")).Host_Isolation).toBe("ahead");
  scratch.write("pb/.soarctl/sync.json", "{");
  expect(await run(["push", "pb"])).toMatchObject({ code: 2, stderr: expect.stringContaining("delete it and pull") });
});

test("a redacted value in a file is never sent", async () => {
  const { run, editHere, writes } = await shipping({ pulled: true });
  editHere("Host_Isolation", "the key is «redacted»");
  expect(await run(["push", "pb", "--force", "--yes"])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("redacted value"),
  });
  expect(writes()).toEqual([]);
});

test("push tells when SOAR alters or deactivates what it imports, and status goes on showing it", async () => {
  const { json, statuses, editHere, store } = await shipping({ pulled: true });
  store.get("playbook", 2).active = true;
  const keep = store.importedJson.set.bind(store.importedJson);
  store.importedJson.set = (row, text) =>
    keep(Object.assign(row, { active: false }), text.replace('"endpoint"', '"events"'));
  editHere("Host_Isolation", "mine");
  const { code, result, stderr } = await json(["push", "pb/Host_Isolation.json"]);
  expect([code, result.playbooks[0].status]).toEqual([3, "altered"]);
  expect(stderr).toContain("left it inactive");
  expect((await statuses("status", "pb")).Host_Isolation).toBe("behind");
});

test("a playbook pushed by itself is not blamed for a child that only the instance has", async () => {
  const { scratch, json } = await shipping();
  for (const end of ["json", "py"]) scratch.write(`one/Copy.${end}`, fixture(`playbooks/Phishing_Triage.${end}`));
  const findings = async (...more: string[]) =>
    (await json(["push", "one", "--dry-run", ...more])).result.playbooks[0].findings;
  expect(await findings()).toEqual([]);
  expect(await findings("--no-live")).toMatchObject([{ rule: "missing-callee" }]);
});

test.each(["python_version", "version"])(
  "an import without coa.%s is told as a draft, until it is fixed",
  async (key) => {
    const { scratch, json, statuses, writes, run } = await shipping({ pulled: true });
    const whole = scratch.read(TRIAGE);
    const playbook = JSON.parse(whole);
    delete playbook.coa[key];
    scratch.write(TRIAGE, JSON.stringify(playbook));
    // `check` would stop it first.
    scratch.write("pb/.soarctl-check.yaml", "ignore: ['*']\n");
    for (const _ of ["the import", "a retry, which sends nothing"]) {
      const { code, result } = await json(["push", TRIAGE]);
      expect([code, result.playbooks[0].status, writes()]).toEqual([3, "draft", [IMPORT]]);
    }
    await run(["pack", TRIAGE, "--out", "packed"]);
    expect(await run(["soar", "playbook", "import", "packed/Phishing_Triage.tgz", "--force", "--yes"])).toMatchObject({
      code: 3,
      stdout: expect.stringContaining("draft"),
    });
    scratch.write(TRIAGE, whole);
    expect(await statuses("push", TRIAGE)).toEqual({ Phishing_Triage: "pushed" });
  },
);

test.each([
  ["Host_Isolation.json", "invalid", { passed_validation: false }],
  ["custom_functions/defang_url.json", "draft", { draft_mode: true }],
])("%s is told as %s when it fails SOAR's validation", async (file, status, fields) => {
  const { scratch, json, store } = await shipping({ pulled: true });
  const keep = store.importedJson.set.bind(store.importedJson);
  store.importedJson.set = (row, text) => keep(Object.assign(row, fields), text);
  scratch.replace(`pb/${file}`, /"(notes|description)": "/, "$&mine ");
  scratch.write("pb/.soarctl-check.yaml", "ignore: ['*']\n");
  const { code, result } = await json(["push", `pb/${file}`]);
  expect([code, result.playbooks[0]]).toMatchObject([3, { status, message: expect.stringContaining("in the editor") }]);
});

test("push names a save that slipped in between its last look and the import", async () => {
  const { json, editHere, editThere, store } = await shipping({ pulled: true });
  editHere("Host_Isolation", "mine");
  // The import is the first request to look its repository up.
  const named = store.named;
  store.named = (type, reference) => {
    store.named = named;
    editThere("Host_Isolation", "theirs");
    return store.named(type, reference);
  };
  const { code, result } = await json(["push", "pb/Host_Isolation.json"]);
  expect([code, result.playbooks[0]]).toMatchObject([
    3,
    { status: "raced", message: expect.stringContaining("soar:2 soar:7 soar:6") },
  ]);
});
