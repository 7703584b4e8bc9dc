import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { BIN } from "../support/cli.ts";
import { attended } from "../support/gate.ts";
import { approvalIn, ISOLATE, NOTE, startTeam } from "../support/team.ts";

const FULL = ["--mode", "full"];
const refused = (text: string | RegExp) => ({
  isError: true,
  text: typeof text === "string" ? expect.stringContaining(text) : expect.stringMatching(text),
});

test("an engineer working alone is shown the call, and one yes runs it once", async () => {
  const team = await startTeam();
  const answers = ["cancel", "approve", "decline"];
  const { call, asked } = await attended(team.scratch.root, FULL, team.env, () => answers.shift() as string);
  expect(await call("soar_run_playbook", ISOLATE)).toMatchObject(refused("Held for approval"));
  expect(team.runs()).toBe(0);
  expect((await call("soar_run_playbook", ISOLATE)).isError).toBe(false);
  expect(asked[1]).toMatch(/soar_run_playbook on http.*Host_Isolation.*container_id: 2.*type contain/s);

  expect(await call("soar_run_playbook", ISOLATE)).toMatchObject(refused("rejected"));
  expect(await call("soar_run_playbook", { ...ISOLATE, agent_confidence: 1 })).toMatchObject(refused("rejected"));
  expect(await call("soar_approve_action", { approval_id: "x" })).toMatchObject(refused("human token"));
  expect([team.runs(), asked.length]).toEqual([1, 3]);
  expect((await call("soar_add_note", NOTE)).isError).toBe(false);
});

test.skipIf(process.platform === "win32")(
  "approving at the shell needs a terminal, and a halt outranks it",
  async () => {
    const team = await startTeam();
    const { call } = await team.mcp(FULL);
    const id = approvalIn((await call("soar_run_playbook", ISOLATE)).text);
    expect((await team.run(["approval", "list"])).stdout).toMatch(new RegExp(`${id} +pending +soar_run_playbook`));
    expect(await team.run(["approval", "approve", id])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("needs a person at a terminal"),
    });
    expect((await team.run(["approval", "approve", id, "--yes"])).code).toBe(2);
    expect((await team.atTerminal(["approval", "approve", id], "")).code).toBe(2);
    expect(await team.atTerminal(["approval", "approve", id], "y")).toMatchObject({
      code: 0,
      screen: expect.stringContaining("Host_Isolation"),
    });

    await team.run(["halt", "--reason", "drill"]);
    expect(await call("soar_run_playbook", ISOLATE)).toMatchObject(refused(/halted.*drill/));
    expect(await call("soar_add_note", NOTE)).toMatchObject(refused("halted"));
    expect((await call("soar_get_container", { container_id: 1 })).isError).toBe(false);
    expect(team.writes()).toEqual([]);
    expect((await team.run(["soar", "comment", "add", "1", "A person still can."])).code).toBe(0);
    await team.run(["halt", "--lift"]);

    const restarted = await team.mcp(FULL);
    expect((await restarted.call("soar_run_playbook", ISOLATE)).isError).toBe(false);
    expect(await call("soar_run_playbook", { ...ISOLATE, approval_id: id })).toMatchObject(refused("has been used"));
    expect(team.runs()).toBe(1);
  },
);

test("two-person means two people besides the requester, for that very call", async () => {
  const team = await startTeam();
  const tokens = await Promise.all([
    team.token("ana"),
    team.token("ana-phone", "--user", "ANA"),
    team.token("ben"),
    team.token("ben-phone", "--user", "Ben"),
    team.token("cy"),
    team.token("dee", "--labels", "email"),
  ]);
  const server = await team.http();
  const [ana, anaAgain, ben, benAgain, cy, dee] = await Promise.all(tokens.map(server.connect));
  const approval_id = approvalIn((await ana.call("soar_run_playbook", ISOLATE)).text);
  const approve = (who: typeof ana) => who.call("soar_approve_action", { approval_id });

  expect((await ben.call("soar_list_approvals")).text).toContain("Host_Isolation");
  expect((await dee.call("soar_list_approvals")).text).not.toContain("Host_Isolation");
  expect(await approve(dee)).toMatchObject(refused("no such approval"));
  expect(await approve(anaAgain)).toMatchObject(refused("SELF_APPROVAL"));
  expect((await approve(ben)).text).toContain("1 of 2");
  expect(await approve(benAgain)).toMatchObject(refused("DUPLICATE"));
  expect((await team.run(["approval", "approve", approval_id])).stderr).toContain("needs two people");
  expect(await ana.call("soar_run_playbook", ISOLATE)).toMatchObject(refused("1 more approval"));
  expect((await approve(cy)).text).toContain("2 of 2");

  expect(await ben.call("soar_run_playbook", { ...ISOLATE, approval_id })).toMatchObject(refused("ACTION_CHANGED"));
  expect(await ana.call("soar_run_playbook", { ...ISOLATE, scope: "all", approval_id })).toMatchObject(
    refused("ACTION_CHANGED"),
  );
  expect(team.runs()).toBe(0);
  expect((await ana.call("soar_run_playbook", { container_id: 2, playbook_ref: "Host_Isolation" })).isError).toBe(
    false,
  );
  expect(team.runs()).toBe(1);

  const log = team.home.read("audit.jsonl");
  for (const secret of [...tokens, approval_id, team.env.SPLUNK_SOAR_API]) expect(log).not.toContain(secret);
  const [intent, outcome] = team.audit().slice(-2);
  expect(intent).toMatchObject({
    event: "intent",
    caller: { person: "ana" },
    gate: "APPROVE_2PERSON",
    arguments: ISOLATE,
  });
  expect(intent.approvers.sort()).toEqual(["ben", "cy"]);
  expect(outcome).toMatchObject({ event: "outcome", intent: intent.intent, outcome: "ok" });

  await team.run(["halt"]);
  const stored = readdirSync(team.home.root, { recursive: true, encoding: "utf8" }).map((name) =>
    join(team.home.root, name),
  );
  expect(stored.length).toBeGreaterThan(10);
  for (const path of stored) {
    if (process.platform !== "win32") expect(statSync(path).mode & 0o077, path).toBe(0);
    if (statSync(path).isFile()) expect(readFileSync(path, "utf8"), path).toMatch(/^\{\s*"version": ?1\b/);
  }
});

test("an approval does not outlive its time, its playbook's revision or its instance", async () => {
  const [team, other] = [await startTeam(), await startTeam()];
  team.home.write(
    "policy.yaml",
    "version: 1\ndefault_gate: APPROVE_1CLICK\ncategories: { Isolation: ALLOW }\nkinds: { contain: APPROVE_1CLICK }",
  );
  const [ana, ben] = await Promise.all([team.token("ana"), team.token("ben")]);
  const [server, elsewhere] = await Promise.all([team.http(), team.http(FULL, { SPLUNK_SOAR_URL: other.url })]);
  const [requester, approver] = [await server.connect(ana), await server.connect(ben)];
  const approval_id = approvalIn((await requester.call("soar_run_playbook", ISOLATE)).text);
  expect((await approver.call("soar_approve_action", { approval_id })).text).toContain("is approved");
  expect(await (await elsewhere.connect(ana)).call("soar_run_playbook", { ...ISOLATE, approval_id })).toMatchObject(
    refused("ACTION_CHANGED"),
  );

  await team.run(["pull", "local/Host_Isolation"]);
  const file = readdirSync(team.scratch.root, { recursive: true, encoding: "utf8" }).find((name) =>
    /^[^.].*Host_Isolation\.json$|^Host_Isolation\.json$/.test(name),
  ) as string;
  team.scratch.replace(file, "edr_prod", "edr_dev");
  await team.run(["compile", file]);
  expect(await team.run(["push", file, "--yes"])).toMatchObject({ code: 0 });
  expect(await requester.call("soar_run_playbook", { ...ISOLATE, approval_id })).toMatchObject(
    refused("ACTION_CHANGED"),
  );

  team.home.write("policy.yaml", "version: 1\nconfirm_writes: true\napproval_minutes: 0.001");
  const late = approvalIn((await requester.call("soar_add_note", NOTE)).text);
  await sleep(100);
  expect(await approver.call("soar_approve_action", { approval_id: late })).toMatchObject(refused("expired"));
  expect(team.runs() + other.runs()).toBe(0);
});

test("at the shell a destructive command asks, and the policy holds a person only if it says so", async () => {
  const team = await startTeam();
  const remove = ["soar", "artifact", "delete", "1"];
  expect(await team.run(remove)).toMatchObject({ code: 3, stderr: expect.stringContaining("Add --yes") });
  if (process.platform !== "win32") expect((await team.atTerminal(remove, "n")).code).toBe(2);
  expect(team.writes()).toEqual([]);
  expect((await team.run([...remove, "--yes"])).code).toBe(0);

  const run = ["soar", "playbook", "run", "Host_Isolation", "--container-id", "2", "--yes"];
  expect((await team.run(run)).code).toBe(0);
  expect(team.audit().at(-1)).toMatchObject({ event: "outcome", caller: { channel: "shell" } });
  team.home.write("policy.yaml", "version: 1\nhold_shell: true");
  const held = await team.run(run);
  expect(held).toMatchObject({ code: 3, stderr: expect.stringContaining("Held for approval") });
  expect((await team.run(["approval", "approve", approvalIn(held.stderr)])).stderr).toContain("SELF_APPROVAL");
  expect(team.runs()).toBe(1);
});

test.skipIf(process.platform === "win32").each([
  ["SIGINT", 130],
  ["SIGHUP", 129],
] as const)("a write that gets %s at the shell still has its outcome on record", async (signal, exitCode) => {
  const team = await startTeam();
  team.fail(/POST/, { response: "hang" });
  const child = spawn(process.execPath, [BIN, "soar", "comment", "add", "1", "hello"], {
    env: { ...process.env, ...team.env },
  });
  await vi.waitFor(() => expect(team.writes()).toHaveLength(1), 20_000);
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([exitCode, null]);
  expect(team.audit().at(-1)).toMatchObject({
    event: "outcome",
    outcome: "failed",
    reason: expect.stringContaining("cancelled"),
  });
});

test("policy explain reads the graph, and changes nothing", async () => {
  const team = await startTeam();
  team.store.get("playbook", 2).category = "Enrichment";
  team.home.write("policy.yaml", "version: 1");
  const { result } = await team.json(["policy", "explain", "soar_run_playbook", JSON.stringify(ISOLATE)]);
  expect(result.gate).toBe("APPROVE_2PERSON");
  expect(result.reasons).toContainEqual({
    rule: "kind",
    gate: "APPROVE_2PERSON",
    why: "it holds an action of type contain",
  });
  expect(result.reasons).toContainEqual(expect.objectContaining({ rule: "category", gate: "ALLOW" }));
  expect(
    await team.json(["policy", "explain", "soar_add_note", JSON.stringify(NOTE), "--mode", "readonly"]),
  ).toMatchObject({ code: 1, result: { gate: "DENY" } });
  expect(team.writes()).toEqual([]);
  expect((await team.json(["approval", "list", "--all"])).result.approvals).toEqual([]);
});
