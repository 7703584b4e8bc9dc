import { expect, test } from "vitest";
import { approvalIn, startTeam } from "../support/team.ts";

const NAMES = ["--names", "soar_mcp_server"];
const ISOLATE = { playbook_name: "Host_Isolation", case_id: 2 };

test("under soar_mcp_server's names, lists page, refusals use those names, and the client config keeps them", async () => {
  const { client, call } = await (await startTeam()).mcp(NAMES);
  const { tools } = await client.listTools();
  const { loadOperations } = await import("../../src/operations/index.ts");
  const { default: aliases } = await import("../../src/operations/soar/aliases.ts");
  const paged = (await loadOperations()).filter(({ input }) => "page" in input.shape).map(({ name }) => name);
  const lists = aliases.filter(({ operation }) => paged.includes(operation)).map(({ name }) => name);
  expect(tools.filter(({ inputSchema }) => inputSchema.properties?.page).map(({ name }) => name)).toEqual(lists);

  const [first, second] = [await call("list_apps", { limit: 3 }), await call("list_apps", { limit: 3, page: 1 })];
  expect(first.text).toContain("3 of 6 shown. The next page is 1.");
  expect(second.text).toMatch(/3 of 6 shown\.$/);
  expect((await call("export_playbook")).text).toBe("playbook_id: is required");
  expect((await call("list_cases", { status: 1 })).text).toBe("status: Invalid input: expected string or array");
  expect((await call("list_cases", { status: [1] })).text).toMatch(/^status: 0: .*expected string/);
  expect((await call("run_playbook", ISOLATE)).text).toMatch(/^run_playbook needs --mode full.*operator/);
  expect((await call("generate_mcp_client_config")).text).toMatch(/"--names",\s+"soar_mcp_server"/);
});

test("approve_action shows and rejects, and approval_token redeems an approval but never gives one", async () => {
  const team = await startTeam();
  const tokens = await Promise.all(["ana", "ben", "cho"].map((name) => team.token(name)));
  const server = await team.http(["--mode", "full", ...NAMES]);
  const [ana, ben, cho] = await Promise.all(tokens.map((token) => server.connect(token)));
  expect((await ana.call("update_case_status", { case_id: 1 })).text).toBe("status: is required");
  expect((await ana.call("update_case_owner", { case_id: 1, owner: "" })).text).toContain("Updated container 1");
  const held = (await ana.call("run_playbook", ISOLATE)).text;
  expect(held).toContain("can also call approve_action");
  const id = approvalIn(held);
  const repeat = { ...ISOLATE, approval_token: id };

  expect((await ben.call("run_playbook", repeat)).text).toContain("does not approve it: approve_action does");
  expect((await ana.call("run_playbook", repeat)).text).toContain("Held for approval");
  const shown = await ben.call("approve_action", { freigabe_id: id, decision: "show" });
  expect(shown.text).toMatch(/Host_Isolation[\s\S]*is pending: 0 of 2/);
  for (const approver of [ben, cho]) await approver.call("approve_action", { freigabe_id: id });
  expect((await ana.call("run_playbook", { ...repeat, case_id: 1 })).text).toContain("ACTION_CHANGED");
  expect(team.runs()).toBe(0);
  expect((await ana.call("run_playbook", repeat)).text).toContain("Started playbook run");
  expect((await ana.call("run_playbook", repeat)).isError).toBe(true);

  const next = approvalIn((await ana.call("run_playbook", ISOLATE)).text);
  expect((await ben.call("approve_action", { freigabe_id: next, decision: "reject" })).text).toContain("is rejected");
  expect((await ana.call("run_playbook", { ...ISOLATE, approval_token: next })).isError).toBe(true);
  expect(team.runs()).toBe(1);
});

test("splunk-soar-mcp's SSE transport is refused, with what to use", async () => {
  const { code, stderr } = await (await startTeam()).run(["mcp", "--transport", "sse"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("Use --transport streamable-http")]);
});
