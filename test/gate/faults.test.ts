import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { approvalIn, ISOLATE, NOTE, startTeam } from "../support/team.ts";

test("50 racing approvals and redemptions, from two processes, execute once", async () => {
  const team = await startTeam();
  const tokens = await Promise.all(["ana", "ben", "cy"].map((name) => team.token(name, "--rate-limit", "0")));
  const servers = await Promise.all([team.http(), team.http()]);
  const [ana, ben, cy] = await Promise.all(
    tokens.map((token) => Promise.all(servers.map((server) => server.connect(token)))),
  );
  const approval_id = approvalIn((await ana[0].call("soar_run_playbook", ISOLATE)).text);

  const redeem = async (at: number): Promise<string> => {
    const { text } = await ana[at % 2].call("soar_run_playbook", { ...ISOLATE, approval_id });
    return text.includes("Held") ? redeem(at) : text;
  };
  const racers = Array.from({ length: 50 }, (_, at) => at);
  const [answers] = await Promise.all([
    Promise.all(racers.map(redeem)),
    Promise.all(racers.map((at) => (at % 4 < 2 ? ben : cy)[at % 2].call("soar_approve_action", { approval_id }))),
  ]);
  expect(team.runs()).toBe(1);
  expect(answers.filter((text) => text.includes("has been used"))).toHaveLength(49);
  expect((await team.json(["audit", "verify"])).result).toMatchObject({
    status: "intact",
    records: team.audit().length,
  });
});

test("a server killed at any step never executes twice, and leaves the stores readable and the chain valid", {
  timeout: 240_000,
}, async () => {
  const team = await startTeam();
  team.home.write("policy.yaml", "version: 1\nconfirm_writes: true");
  const [ana, ben] = await Promise.all(["ana", "ben"].map((name) => team.token(name, "--rate-limit", "0")));
  const survivor = await (await team.http()).connect(ana);
  const executions: number[] = [];
  for (let step = 1, survived = false; !survived; step += 1) {
    const env = {
      KILL_AT_STEP: String(step),
      NODE_OPTIONS: `--require "${join(ROOT, "test/support/kill-at-step.cjs")}"`,
    };
    const doomed = await team.http(["--mode", "standard"], env);
    const call = async (token: string, name: string, input: object) =>
      (await doomed.post(token, "tools/call", { name, arguments: input })).body.result.content[0].text;
    const note = { ...NOTE, title: `step ${step}` };
    try {
      const approval_id = approvalIn(await call(ana, "soar_add_note", note));
      await call(ben, "soar_approve_action", { approval_id });
      survived = (await call(ana, "soar_add_note", note)).startsWith("Added");
    } catch {
      await doomed.exited;
    }
    // Whatever the dead server left, the caller tries again, twice.
    for (const _retry of [1, 2]) expect((await survivor.call("soar_add_note", note)).text).toMatch(/^(Added|Held)/);
    executions.push(team.store.where("note", { title: note.title }).length);
  }
  expect(executions.length).toBeGreaterThan(20);
  expect(new Set(executions)).toEqual(new Set([0, 1]));
  expect((await team.json(["audit", "verify"])).result).toMatchObject({ status: "intact", problems: [] });
  expect((await team.run(["approval", "list", "--all"])).code).toBe(0);
});

test("a corrupt policy refuses writes until it is fixed, and leaves reads alone", async () => {
  const team = await startTeam();
  const { call } = await team.mcp(["--mode", "standard"]);
  for (const policy of [
    "version: 1\ncategories: [",
    "version: 1\ndefault_gate: SURE",
    "version: 1\nconfirm_write: true",
    "",
    "version: 2",
    "version: 1\ntools: { soar_add_notes: DENY }",
  ]) {
    team.home.write("policy.yaml", policy);
    expect(await call("soar_add_note", NOTE), policy).toEqual({
      isError: true,
      text: expect.stringMatching(/every write is refused.*policy\.yaml: /),
    });
  }
  expect((await call("soar_get_container", { container_id: 1 })).isError).toBe(false);
  expect(team.writes()).toEqual([]);
  team.home.write("policy.yaml", "\ufeffversion: 1\r\n");
  expect((await call("soar_add_note", NOTE)).isError).toBe(false);
  rmSync(team.home.path("policy.yaml"));
  expect((await call("soar_add_note", NOTE)).text).toContain("no such file");
});

test("a corrupt token store lets nobody in, and is never overwritten", async () => {
  const team = await startTeam();
  const token = await team.token("ana");
  const server = await team.http();
  const damaged = team.home.read("tokens.json").slice(0, -20);
  team.home.write("tokens.json", damaged);
  const { status, body } = await server.post(token, "tools/call", { name: "soar_add_note", arguments: NOTE });
  expect([status, body.error.message]).toEqual([503, expect.stringContaining("tokens.json: is damaged")]);
  expect((await team.run(["token", "create", "ben", "--user", "ben"])).code).toBe(3);
  expect(team.home.read("tokens.json")).toBe(damaged);
  expect(team.writes()).toEqual([]);
});

test.skipIf(!existsSync("/dev/full"))("with a full disk the write does not happen, and reads go on", async () => {
  const team = await startTeam();
  symlinkSync("/dev/full", team.home.path("audit.jsonl"));
  const { call } = await team.mcp(["--mode", "standard"]);
  expect(await call("soar_add_note", NOTE)).toEqual({
    isError: true,
    text: expect.stringMatching(/^Nothing was done.*the disk is full/),
  });
  expect(await team.run(["soar", "comment", "add", "1", "hello"])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("the disk is full"),
  });
  expect(team.writes()).toEqual([]);
  expect((await call("soar_get_container", { container_id: 1 })).isError).toBe(false);
  expect((await team.json(["halt"])).result.halted).toBe(true);
});
