import { test } from "vitest";
import { soarStandIn } from "../../src/sandbox/soar/index.ts";
import { prober } from "../../src/soar/contract/probe.ts";
import { probeReads } from "../../src/soar/contract/reads.ts";
import { Scratch } from "../support/cli.ts";
import { attended } from "../support/gate.ts";
import { FUZZING } from "../support/odd.ts";
import { startSpoiler } from "../support/spoil.ts";
import { EVERYTHING } from "./session.ts";

const MORE: [string, object][] = [
  ["soar_list_containers", { indicator: "203.0.113.66", status: "new,open" }],
  ["soar_list_containers", { query: "files.example" }],
  ["soar_get_playbook", { playbook_ref: "local/phish" }],
  ["soar_run_action", { action: "whois ip", asset: "whois", container_id: 3, parameters: [{ ip: "192.0.2.1" }] }],
  ["soar_update_container", { container_id: 4, status: "open", owner: "analyst", custom_fields: { region: "us" } }],
  ["soar_update_artifact", { artifact_id: 4, cef: { message: "Seen" } }],
  ["soar_add_note", { container_id: 4, title: "Seen", content: "Seen" }],
  ["soar_append_to_custom_list", { list_ref: "blocked_domains", row: ["a.example"] }],
  ["soar_update_role", { role_ref: "Email Analyst", description: "Reads." }],
  ["soar_sync_repo", { repo_ref: "team" }],
];

test("whatever SOAR answers, a tool gives a result or a clear error", FUZZING, async () => {
  const { env, learn, fuzz } = await startSpoiler(soarStandIn());
  const { root } = new Scratch();
  const { call } = await attended(root, EVERYTHING, { ...env, SOARCTL_HOME: root });
  const learnt = (tool: string, input: object) =>
    learn(tool, input, async () => JSON.parse((await call(tool, { ...input, as_json: true })).data));
  await probeReads(prober(learnt, []));
  for (const [tool, input] of MORE) await learnt(tool, input);
  await fuzz(400, call);
});
