import { expect, test } from "vitest";
import { startSandbox } from "../support/sandbox.ts";

const SECRET = "Xq7-planted-phrase";
const EVIDENCE = "198.51.100.77";

/** A failed action whose app declares `phrase` to be a password, and whose records quote it. */
async function start() {
  const sandbox = await startSandbox();
  await sandbox.playSeeds();
  const { store } = sandbox;
  const appRun = store.rows("app_run").find(({ status }) => status === "failed");
  const actionRun = store.get("action_run", appRun.action_run);
  const [declared] = store.where("app_action", { app: appRun.app, action: actionRun.action });
  declared.parameters.phrase = { data_type: "password" };
  const parameter = { phrase: SECRET, ip: EVIDENCE };
  appRun.message = `${SECRET} was refused`;
  appRun.result_data = [{ parameter, status: "failed", message: appRun.message, data: [], summary: {} }];
  actionRun.targets = [{ app_id: appRun.app, parameters: [parameter] }];
  return { ...sandbox, appRun, actionRun };
}

test("a declared password is hidden wherever a run's parameters are read, and the others show", async () => {
  const { mcp, run, fail, scratch, appRun, actionRun } = await start();
  const { call } = await mcp(["--toolsets", "all", "--workspace", "."]);
  const paths = [
    `app_run/${appRun.id}`,
    "app_run?include_expensive&page_size=0",
    `action_run/${actionRun.id}`,
    `action_run/${actionRun.id}/app_runs?include_expensive`,
    `playbook_run/${actionRun.playbook_run}/actions`,
  ];
  const answers = await Promise.all([
    call("soar_explain_run", { run_id: actionRun.playbook_run }),
    call("soar_get_action_run", { run_id: actionRun.id }),
    call("soar_list_action_runs", { as_json: true }),
    ...paths.map((path) => call("soar_rest_get", { path })),
  ]);
  await run(["soar", "run", "explain", String(actionRun.playbook_run), "--out", "run.html"]);
  for (const text of [...answers.map(({ text }) => text), scratch.read("run.html")]) {
    expect(text).not.toContain("Xq7");
    expect(text).toContain(EVIDENCE);
  }

  const recorded = await call("soar_record_test", { run_id: actionRun.playbook_run, out: "run.test.yaml" });
  expect(recorded.text + scratch.read("run.test.yaml")).not.toContain("Xq7");
  expect(scratch.read("run.test.yaml")).toContain("«redacted» was refused");
  fail(/\/message$/, { response: { status: 200, body: JSON.stringify(appRun.message) } });
  const field = await call("soar_rest_get", { path: `app_run/${appRun.id}/message` });
  expect(field.text).toContain("«redacted» was refused");
  const guess = await call("soar_rest_get", { path: "app_run", params: { _filter_result_data__icontains: '"Xq"' } });
  expect(guess.text).toContain("cannot be filtered");
});

test("where the app's actions cannot be read, no parameter's text shows", async () => {
  const { mcp, fail, actionRun } = await start();
  fail(/GET \/rest\/app_action/, { response: { status: 403, body: "{}" }, times: 99 });
  const { text, isError } = await (await mcp()).call("soar_get_action_run", { run_id: actionRun.id });
  expect(isError).toBe(false);
  expect(text).toContain("«redacted» was refused");
  expect(text).not.toContain(EVIDENCE);
});
