import { expect, test } from "vitest";
import { importSpecs, runOn } from "../support/runs.ts";
import { startSandbox } from "../support/sandbox.ts";

const codeBlock = (code: string) => ({ start: "work", blocks: { work: { type: "code", code, next: "end" } } });

test("a code block that divides by zero fails its run, and the log and the explanation show where", async () => {
  const sandbox = await startSandbox();
  await importSpecs(sandbox, { Divide: codeBlock("share = 1/0") });
  const run = await runOn(sandbox, "Divide", 1);
  expect(run.status).toBe("failed");
  expect((await sandbox.run(["soar", "run", "log", `${run.id}`])).stdout).toContain("ZeroDivisionError");
  const line = sandbox.scratch.read("Divide.py").split("\n").indexOf("    share = 1/0") + 1;
  expect((await sandbox.json(["soar", "run", "explain", `${run.id}`])).result.problems).toMatchObject([
    { kind: "exception", block: "work", line, message: "ZeroDivisionError: division by zero" },
  ]);
});

test("a run changes its case, and has the sandbox's child and function, as they are now", async () => {
  const sandbox = await startSandbox();
  const { store } = sandbox;
  store.get("custom_function", 1).python = "def defang_url(**kwargs):\n    return {'defanged': 'edited'}\n";
  const run = await runOn(sandbox, "Phishing_Triage", 1);
  expect([run.status, store.get("container", 1).severity]).toEqual(["success", "high"]);
  expect(store.where("note", { container: 1 }).at(-1)).toMatchObject({
    title: "Phishing triage",
    content: "Links blocked:\n- https://login-payroll.example/reset: success",
  });
  const [child] = store.where("playbook_run", { parent_run: run.id });
  expect(child).toMatchObject({
    inputs: ['{"url":["https://login-payroll.example/reset"]}'],
    outputs: ['{"verdict":"malicious"}', '{"report":"edited scored 92"}'],
    misc: { parent_playbook_run: { child_playbook_run_name: "score_links" } },
  });
  const results = await sandbox.run(["soar", "rest", "get", `playbook_run/${child.id}/block_results`]);
  expect(results.stdout).toMatch(/judge_scores:verdict.*malicious/);

  // The scope `new` has nothing left for a second run.
  const actions = async (...more: string[]) =>
    store.where("action_run", { playbook_run: (await runOn(sandbox, "Phishing_Triage", 1, ...more)).id }).length;
  expect([await actions(), await actions("--scope", "all")]).toEqual([0, 3]);
});

test("a callee that its repository lacks comes from the caller's own", async () => {
  const sandbox = await startSandbox();
  await importSpecs(sandbox, { Call: codeBlock('phantom.custom_function("community/defang_url", [{"url": "http"}])') });
  const { id } = await runOn(sandbox, "Call", 1);
  const [called] = sandbox.store.where("custom_function_run", { playbook_run: id });
  expect(called.result_data).toEqual({ data: { defanged: "hxxp" } });
});

test("artifacts, comments, lists and new containers reach the sandbox", async () => {
  const sandbox = await startSandbox();
  const { store } = sandbox;
  const code = `made = phantom.create_container(name="Follow-up", label="events")[2]
phantom.add_artifact(container=made, cef_data={"to": "there"})
phantom.add_artifact(container=container, cef_data={"to": "here"})
phantom.delete_artifact(artifact_id=1)
phantom.comment(container=container, comment="Seen")
phantom.set_owner(container=container, user="soarctl")
phantom.add_list("seen", ["a"])`;
  await importSpecs(sandbox, { Change: codeBlock(code) });
  const lists = structuredClone(store.rows("decided_list"));
  await runOn(sandbox, "Change", 1);
  const names = (container: number) => store.where("artifact", { container }).map(({ name, cef }) => cef.to ?? name);
  expect([names(1), names(16), names(2)]).toEqual([["Link", "here"], ["there"], ["Detection"]]);
  expect(store.get("container", 1)).toMatchObject({ artifact_count: 2, owner_name: "soarctl" });
  expect(store.get("ph_user", store.get("container", 1).owner).username).toBe("soarctl");
  expect(store.rows("container_comment").at(-1)).toMatchObject({ container: 1, comment: "Seen" });
  expect(store.rows("decided_list")).toMatchObject([...lists, { name: "seen", content: [["a"]] }]);
});

test.each([
  ["what is not simulated", "import pandas", "could not run this to its end"],
  [
    "an action that lacks a parameter",
    'phantom.act("whois ip", [{"x": 1}], ["whois"], name="work")',
    '"ip" is missing',
  ],
  ["an action that its asset lacks", 'phantom.act("block url", [{"url": "a"}], ["whois"], name="work")', "No asset"],
])("%s fails the run, and says why", async (_what, code, cause) => {
  const sandbox = await startSandbox();
  await importSpecs(sandbox, { Odd: codeBlock(code) });
  const { id, status } = await runOn(sandbox, "Odd", 1);
  const errors = sandbox.store.where("playbook_run_log", { playbook_run: id, message_type: 0 });
  expect([status, errors.at(-1).message]).toEqual(["failed", expect.stringContaining(cause)]);
});

test("the first runs are played only once somebody asks for a run, and leave the cases alone", async () => {
  const { store, run } = await startSandbox();
  const cases = () => JSON.stringify(["container", "note", "container_comment"].map((type) => store.rows(type)));
  const before = cases();
  await run(["soar", "container", "list"]);
  expect(store.rows("playbook_run_log")).toEqual([]);
  await run(["soar", "run", "list"]);
  expect(
    store
      .rows("playbook_run")
      .slice(0, 6)
      .map(({ status }) => status)
      .join(" "),
  ).toBe("success failed failed success running success");
  expect(cases()).toBe(before);
});
