import { expect, test } from "vitest";
import { block, evaluated, functionOf, playbookOf, run } from "./running.ts";

const act = (name: string, callback = "None", parameters = `[{"n": 1}]`) =>
  `phantom.act("do ${name}", parameters=${parameters}, assets=["app"], name="${name}", callback=${callback})`;
const collect = (...paths: string[]) => `phantom.collect2(container=container, datapath=${JSON.stringify(paths)})`;

test("each set of parameters takes the first unused answer that fits, and the last repeats", async () => {
  const program = playbookOf(
    act("a", "done", `[{"n": n} for n in (1, 2, 3, 4)]`),
    block("done", `out(success, ${collect("a:action_result.message")})`),
  );
  const answers = [
    { when: { n: 2 }, status: "failed" as const, message: "two" },
    { message: "first" },
    { message: "rest" },
  ];
  const result = await run(program, { mocks: { "do a": answers } });
  expect(result.seen).toEqual([true, [["first"], ["two"], ["rest"], ["rest"]]]);
  expect(result.assumed.map(({ id }) => id)).toEqual(["partial-failure"]);
});

test("wildcards multiply rows, shallow cells repeat, and a filter keeps the matching items", async () => {
  const body = `out(${collect("a:action_result.data.*.hits.*.ip", "a:action_result.data.*.n", "a:action_result.status")})
phantom.condition(container=container, conditions=[["a:action_result.data.*.n", ">", 1]], name="f:condition_1")
out(${collect("filtered-data:f:condition_1:a:action_result.data.*.n")})`;
  const data = [
    { n: 1, hits: [{ ip: "x" }, { ip: "y" }] },
    { n: 2, hits: [] },
  ];
  const result = await run(playbookOf(act("a", "done"), block("done", body)), { mocks: { a: { data } } });
  expect(result.seen).toEqual([
    [
      ["x", 1, "success"],
      ["y", 1, "success"],
      [null, 2, "success"],
    ],
    [[2]],
  ]);
  expect(result.assumed.map(({ id }) => id)).toEqual(["matching-items"]);
});

const PARALLEL = playbookOf(
  "a()\nb()\nc()",
  ["a", "b", "c"].map((name) => block(name, act(name, "done"))).join("") + block("done", `out(action["name"])`),
);

test("the order of parallel results can be chosen", async () => {
  const orderOf = async (order: any) => (await run(PARALLEL, { order })).seen.join("");
  expect(await Promise.all([undefined, "reversed", ["c", "a"]].map(orderOf))).toEqual(["abc", "cba", "bca"]);
  const shuffled = await Promise.all(Array.from({ length: 40 }, (_, seed) => orderOf(seed)));
  expect(new Set(shuffled).size).toBe(6);
  expect(await orderOf(7)).toBe(shuffled[7]);
  expect([(await run(PARALLEL)).parallel, (await run(act("a"))).parallel]).toEqual([true, false]);
});

test("a function can answer the actions that no mock does, even with other runs under way", async () => {
  const answer =
    (message: string) =>
    async ({ block }: any) =>
      block === "b" ? { status: "failed" as const, message } : undefined;
  const [first, second] = await Promise.all(
    ["one", "two"].map((text) => run(PARALLEL, { mocks: { a: {} } }, { answer: answer(text) })),
  );
  expect(first.actions.map(({ status }) => status)).toEqual(["success", "failed", "success"]);
  expect(first.unmocked.map(({ block }) => block)).toEqual(["c"]);
  expect(second.trace.flatMap(({ events }) => events)).toContainEqual(
    expect.objectContaining({ origin: "supplied", message: "two" }),
  );
});

test("after an exception its siblings are skipped, while pending callbacks and on_finish run", async () => {
  const program = playbookOf(
    `${act("a", "done")}\nbad()\nnever()`,
    `${block("bad", "1 / 0") + block("never") + block("done")}def on_finish(container, summary):\n    out(summary)`,
  );
  expect(await run(program)).toMatchObject({
    status: "failed",
    blocks: ["on_start", "bad", "done", "on_finish"],
    exception: { type: "ZeroDivisionError", block: "bad", line: 7, source: "1 / 0" },
    seen: ["1 action executed"],
  });
});

test("a syntax error and a module that Python dropped are the playbook's; a missing library is ours", async () => {
  expect(await run(`print "x"`)).toMatchObject({ status: "failed", exception: { type: "SyntaxError", line: 3 } });
  expect(await run("import imghdr")).toMatchObject({ status: "failed", exception: { type: "ModuleNotFoundError" } });
  expect(await run("import pandas")).toMatchObject({
    status: "error",
    message: expect.stringContaining("run.packages"),
  });
  expect(await run("from bs4 import BeautifulSoup\nout(1)\nBeautifulSoup('')")).toMatchObject({
    status: "error",
    seen: [1],
  });
});

test("a join that waits for an action with no parameters is listed", async () => {
  const join = block("join_last", `if phantom.completed(action_names=["a", "b"]):\n    last()`);
  const program = playbookOf(
    "a()\nb()",
    block("a", act("a", "join_last")) + block("b", act("b", "join_last", "[]")) + join + block("last"),
  );
  expect(await run(program)).toMatchObject({
    status: "success",
    blocks: ["on_start", "a", "b"],
    stalled: [
      { block: "b", kind: "no-parameters" },
      { block: "last", kind: "join", message: expect.stringContaining("waits for b") },
    ],
  });
});

test("a decorated function is a block, whatever it takes, and a helper is not", async () => {
  const rest = "@phantom.playbook_block()\ndef first(**kwargs):\n    helper()\ndef helper():\n    1 / 0";
  expect(await run(playbookOf("first()", rest))).toMatchObject({
    blocks: ["on_start", "first"],
    exception: { block: "first", line: 8 },
  });
});

test("an external prompt hands out its link before it is answered", async () => {
  const sending = `def send(container=None, **kwargs):\n    out(${collect("ask:action_result.parameter.secure_link")})\n`;
  const start = `phantom.prompt2(name="ask", message="?", dispatch_callback=send, callback=done)`;
  const program = playbookOf(
    start,
    sending + block("done", `out(${collect("ask:action_result.summary.responses.0")})`),
  );
  expect((await run(program, { mocks: { ask: { answers: [5] } } })).seen).toEqual([
    [[expect.stringMatching(/^https:/)]],
    [["5"]],
  ]);
});

test("old callbacks take five arguments, and get a copy of the handle", async () => {
  const start = `handle = [1]\nphantom.act("x", parameters=[{}], callback=old, handle=handle)\nhandle.append(2)`;
  const old = "def old(action, success, incident, results, handle):\n    out(incident['id'], handle)";
  expect((await run(playbookOf(start, old))).seen).toEqual([1, [1]]);
});

test("a loop waits between passes, ends on its condition, and leaves its last results", async () => {
  const poll = `state = phantom.LoopState(kwargs.get("loop_state_json") or {"current_iteration": 1, "max_iterations": 5, "max_ttl": 600,
    "delay_time": 60, "conditions": [["poll:action_result.message", "==", "ready"]]})
phantom.act("poll", parameters=[{}], name="poll", callback=loop_poll, loop_state=state.to_json())`;
  const again = `state = phantom.LoopState(kwargs["loop_state_json"])
if state.should_continue(container=container, results=results):
    state.increment()
    poll(loop_state_json=state.to_json())
else:
    import datetime
    out(${collect("poll:action_result.message")}, str(datetime.datetime.now()))`;
  const program = playbookOf("poll()", block("poll", poll) + block("loop_poll", again));
  const result = await run(program, { now: "2027-03-01T10:00:00Z", mocks: { poll: [{}, {}, { message: "ready" }] } });
  expect(result.seen).toEqual([[["ready"]], "2027-03-01 10:02:00"]);
  expect((await run(program)).actions).toHaveLength(5);
});

test("a child runs for real with its own data, takes mocks, and passes on its failure", async () => {
  const child = playbookOf(
    `out(${collect("playbook_input:x")}, phantom.get_run_data(key="k"))\n${act("inner")}`,
    "",
    [],
    "child",
  );
  const start = `phantom.save_run_data(key="k", value="1")
phantom.playbook("local/child", container=container, name="c", inputs={"x": [5]}, callback=done)
phantom.playbook("local/elsewhere", container=container)`;
  const parent = playbookOf(start, block("done", `out(success, ${collect("c:playbook_output:seen")})`), [child]);
  expect(await run(parent, { mocks: { inner: { status: "failed" } } })).toMatchObject({
    status: "failed",
    seen: [false, [[[[5]]], [""]]],
    blocks: ["on_start", "done"],
    actions: [{ playbook: "child", action: "do inner" }],
    unmocked: [{ kind: "playbook", name: "local/elsewhere" }],
  });
  expect((await run(parent, { mocks: { c: { outputs: { seen: ["mocked"] } } } })).seen).toEqual([true, [["mocked"]]]);
  expect(await run(parent, { mocks: { c: {}, inner: {} } })).toMatchObject({
    status: "success",
    unused_mocks: ["inner"],
  });
});

test("REST tells of a child's run, even a mocked one", async () => {
  const reading = `get = lambda *parts: phantom.requests.get(phantom.build_phantom_rest_url(*parts)).json()
record = get("playbook_run", handle)
out(record["outputs"], get("playbook", record["playbook"])["name"])`;
  const program = playbookOf(
    `phantom.playbook("local/child", name="c", callback=done, handle=2)`,
    block("done", reading),
  );
  expect((await run(program, { mocks: { child: { outputs: { n: [1] } } } })).seen).toEqual([['{"n":[1]}'], "child"]);
});

test("a custom function that raises still calls back, and may not start actions", async () => {
  const calling = (body: string) =>
    run(
      playbookOf(
        "f()",
        block("f", `phantom.custom_function("local/fn", [{"x": 2}], done, "f")`) +
          block("done", `out(${collect("f:custom_function_result.success", "f:custom_function_result.data.k")})`),
        [functionOf("fn", body)],
      ),
    );
  expect((await calling(`return [{"k": n} for n in range(x)]`)).seen).toEqual([
    [
      [true, 0],
      [true, 1],
    ],
  ]);
  expect(await calling("return []")).toMatchObject({ status: "success", seen: [[[false, null]]] });
  expect(await calling(act("a"))).toMatchObject({
    status: "failed",
    seen: [[[false, null]]],
    exception: { type: "RuntimeError", block: "f", file: "fn.py", line: 3 },
  });
});

test("the fifty-first action is refused", async () => {
  const result = await run(`for n in range(51):\n    ${act("a")}`);
  expect(result).toMatchObject({ status: "failed", actions: { length: 50 }, stalled: [{ kind: "action-limit" }] });
});

test("requests are answered by mocks, then by the simulated instance, and otherwise fail", async () => {
  const code = `import requests
url = phantom.build_phantom_rest_url
out(phantom.requests.get(url("indicator"), params={"page": 1}).json(), requests.get("https://api.example/v1?q=2").status_code)
phantom.requests.post(uri=url("artifact"), json={"container_id": 1, "name": "new", "severity": "high"})
out(phantom.requests.get(url("artifact") + '?_filter_name="new"').json()["count"])
requests.get("https://api.example/v1?q=1")`;
  const http = [
    { url: "/rest/indicator", json: { data: [1] } },
    { url: "https://api.example/v1?q=2", status: 404 },
  ];
  const result = await run(code, { http, artifacts: [{}] });
  expect(result).toMatchObject({
    seen: [{ data: [1] }, 404, 1],
    container: { severity: "high" },
    exception: { type: "ConnectionError", message: expect.stringContaining("GET https://api.example/v1?q=1") },
    unmocked: [{ kind: "request" }],
  });
  expect(result.requests[2]).toMatchObject({ method: "POST", json: { name: "new" } });
});

test("the vault holds files that the code can read and add", async () => {
  const code = `text = open(phantom.vault_info(file_name="a.txt")[2][0]["path"]).read()
open("/tmp/b.txt", "w").write(text.upper())
out(open(phantom.vault_info(phantom.vault_add(container, "/tmp/b.txt")[2])[2][0]["path"]).read())`;
  const result = await run(code, { vault: [{ name: "a.txt", content: "hello" }] });
  expect(result).toMatchObject({ seen: ["HELLO"], vault: [{ name: "a.txt" }, { name: "b.txt", size: 5 }] });
});

test("coverage has the blocks, branches and lines that ran", async () => {
  const decide = `if phantom.decision(container=container, conditions=[["container:id", "==", 2]]):
    out(1)
    return
# check for 'else' condition 2
out(2)`;
  const [{ blocks, branches, lines }] = (await run(playbookOf("d()", block("d", decide)), {}, { lines: true }))
    .coverage;
  expect({ blocks, branches }).toEqual({ blocks: ["on_start", "d"], branches: [{ block: "d", branch: 2 }] });
  expect(lines?.all.filter((line) => !lines.ran.includes(line))).toEqual([6, 7]);
});

test("time zones work, and the standard library loads", async () => {
  const zoned = `str(datetime.datetime.now(pytz.timezone("Asia/Kolkata")))`;
  expect(await evaluated(zoned, {}, "import datetime, pytz")).toBe("2027-01-01 05:30:00+05:30");
  const modules =
    "csv, decimal, email.utils, gzip, html, logging, pathlib, shutil, socket, subprocess, tempfile, threading, urllib.request, uuid, xml.etree.ElementTree, zipfile";
  expect(await evaluated(`[len(str(uuid.uuid4())), tempfile.gettempdir()]`, {}, `import ${modules}`)).toEqual([
    36,
    "/tmp",
  ]);
});
