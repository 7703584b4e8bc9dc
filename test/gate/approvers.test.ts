// Whose approval counts, and for how long.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { approvalIn, ISOLATE, startTeam } from "../support/team.ts";

type Team = Awaited<ReturnType<typeof startTeam>>;

function expire(team: Team, name: string): void {
  const store = JSON.parse(team.home.read("tokens.json"));
  store.tokens.find((token) => token.name === name).expires = new Date().toISOString();
  team.home.write("tokens.json", JSON.stringify(store));
}

test.each([
  ["revoked", (team: Team) => team.run(["token", "revoke", "ben"])],
  ["expired", (team: Team) => expire(team, "ben")],
])("an approval by a token that is %s since does not count, and can be given again", async (_, end) => {
  const team = await startTeam();
  const tokens = await Promise.all([
    ...["ana", "ben", "cy"].map((name) => team.token(name)),
    team.token("spare", "--user", "ben"),
  ]);
  const [ana, ben, cy, spare] = await Promise.all(tokens.map((await team.http()).connect));
  const approval_id = approvalIn((await ana.call("soar_run_playbook", ISOLATE)).text);
  for (const approver of [ben, cy]) await approver.call("soar_approve_action", { approval_id });
  await end(team);
  expect((await ana.call("soar_run_playbook", ISOLATE)).text).toContain("1 more approval");
  expect((await cy.call("soar_list_approvals")).text).toContain("with which ben approved is no longer valid");
  await spare.call("soar_approve_action", { approval_id });
  expect(team.runs()).toBe(0);
  await ana.call("soar_run_playbook", ISOLATE);
  expect(team.runs()).toBe(1);
});

test("under --auth caller, the requester's own approval never makes up the number", async () => {
  const team = await startTeam();
  const tokens = await Promise.all(["ana", "ben", "cy"].map((name) => team.token(name)));
  const [ana, ben, cy] = await Promise.all(tokens.map((await team.http()).connect));
  const open = await team.http(["--auth", "caller", "--mode", "full"], { SPLUNK_SOAR_API: "" });
  const unnamed = await open.connect({ "ph-auth-token": team.env.SPLUNK_SOAR_API });
  const approval_id = approvalIn((await unnamed.call("soar_run_playbook", ISOLATE)).text);
  for (const approver of [ana, ben]) await approver.call("soar_approve_action", { approval_id });
  expect((await unnamed.call("soar_run_playbook", ISOLATE)).text).toMatch(/1 more approval.*has no name/);
  await cy.call("soar_approve_action", { approval_id });
  await unnamed.call("soar_run_playbook", ISOLATE);
  expect(team.runs()).toBe(1);
});

test("the first release's files open whole, and its approvals count while their people hold a token", async () => {
  const team = await startTeam();
  cpSync(join(ROOT, "fixtures/stored/gate"), team.home.root, { recursive: true });
  const approvers = async () =>
    (await team.json(["approval", "list", "--all"])).result.approvals.map(({ approvers }) => approvers.sort());
  expect((await team.json(["audit", "verify"])).result).toMatchObject({ status: "intact", records: 10 });
  expect((await team.run(["token", "list"])).stdout.match(/active/g)).toHaveLength(3);
  expect(await approvers()).toEqual([["ben", "kim"]]);
  await team.run(["token", "revoke", "ben"]);
  expect(await approvers()).toEqual([["kim"]]);
  await team.token("ben");
  expect(await approvers()).toEqual([["ben", "kim"]]);
  expect((await team.json(["audit", "verify"])).result).toMatchObject({ status: "intact", records: 12 });
});
