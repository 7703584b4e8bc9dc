import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { soarStandIn } from "../../src/sandbox/soar/index.ts";
import { probeGraphs } from "../../src/soar/contract/graphs.ts";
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
  ["soar_add_artifact", { container_id: 4, name: "Seen", cef: { message: "Seen" } }],
  ["soar_update_custom_list_row", { list_ref: "blocked_domains", row_index: 0, row: ["b.example"] }],
  ["soar_create_container", { name: "Trial", label: "test" }],
  ["soar_save_playbook_layout", { playbook_id: 2, node_positions: { 2: { x: 20, y: 180 } } }],
  [
    "soar_check_datapath",
    {
      producer_app_id: 3,
      producer_action: "get device",
      consumer_app_id: 1,
      consumer_action: "whois ip",
      consumer_parameter: "ip",
    },
  ],
  ["soar_explain_run", { run_id: 4 }],
  ["soar_explain_run", { run_id: 2 }],
  ["soar_diagnose", {}],
  ["soar_save_catalogue", {}],
  ["soar_pull", {}],
  ["soar_status", {}],
  ["soar_push", {}],
  ["soar_record_test", { container: 1 }],
];

test("whatever SOAR answers, a tool gives a result or a clear error", FUZZING, async () => {
  const { env, learn, fuzz } = await startSpoiler(soarStandIn());
  const { root } = new Scratch();
  const { call } = await attended(root, [...EVERYTHING, "--workspace", root], {
    ...env,
    SOARCTL_HOME: new Scratch().root,
  });
  const learnt = (tool: string, input: object) =>
    learn(tool, input, async () => JSON.parse((await call(tool, { ...input, as_json: true })).data));
  await probeReads(prober(learnt, []));
  await probeGraphs(prober(learnt, []));
  for (const [tool, input] of MORE) await learnt(tool, input);
  await fuzz(400, (tool, input) => {
    // A recording replaces no file.
    rmSync(join(root, "container-1.yaml"), { force: true });
    return call(tool, input);
  });
});
