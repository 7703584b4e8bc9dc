// How each call of `phantom.rules` behaves, by example. The first thirty follow Splunk's manuals and logs of real runs.
import { expect, test } from "vitest";
import type { Scenario } from "../../src/run/scenario.ts";
import { block, evaluated, functionOf, playbookOf, run } from "./running.ts";

const CASE: Scenario = {
  container: { id: 7 },
  artifacts: [
    { id: 11, cef: { user: "Ann", ip: "10.1.2.3", zone: "x,y" } },
    { id: 12, cef: { user: "bob", ip: "198.51.100.9" } },
    { id: 13, cef: { user: "cy" } },
  ],
  inputs: { a: ["p", "q"], b: [], one: "r" },
  lists: {
    cfg: [
      ["region", "eu"],
      ["tier", "2"],
    ],
    staff: [["bob"]],
  },
};
const NAMES = `USER, IP, ZONE, ID = [f"artifact:*.{key}" for key in ("cef.user", "cef.ip", "cef.zone", "id")]
url = phantom.build_phantom_rest_url
fill = lambda template, parameters, **more: phantom.format(container, template, parameters, **more)
collect = lambda *paths, **more: phantom.collect2(container=container, datapath=list(paths), **more)
decide = lambda *conditions, **more: phantom.decision(container=container, conditions=list(conditions), **more)
def kept(*conditions, **more):
    phantom.condition(container=container, conditions=list(conditions), name="f:condition_1", **more)
    return collect("filtered-data:f:condition_1:" + ID)`;
const REST = "https://127.0.0.1/rest/";
const starting = (text: string) => expect.stringMatching(new RegExp(`^${text}`));

test.each<[number | string, string, unknown]>([
  [1, "url()", REST],
  [2, `[url("note", 5), url("note", "5/"), url("note/5")]`, Array(3).fill(`${REST}note/5`)],
  [3, `url("decided_list", "bad hosts")`, `${REST}decided_list/bad%20hosts`],
  [4, `[phantom.address_in_network("10.1.2.3", net) for net in ("10.1.2.0/24", "172.16.0.0/12")]`, [true, false]],
  [5, `fill("To: {0}", [USER])`, "To: Ann, bob, cy"],
  [6, `fill("{0}", [IP])`, "10.1.2.3, 198.51.100.9, None"],
  [7, `fill("{0}", [IP], drop_none=True, separator=";")`, "10.1.2.3;198.51.100.9"],
  [8, `fill("%%\\n{0}={1}\\n%%", [USER, ID])`, "Ann=11\nbob=12\ncy=13"],
  [9, `fill("{0} [0-9]{32}", [USER])`, starting("IndexError: Replacement index 32 out of range")],
  [10, `phantom.concatenate("a", ["b", ["c"]])`, ["a", "b", ["c"]]],
  [
    11,
    "collect(IP, ID)",
    [
      ["10.1.2.3", 11],
      ["198.51.100.9", 12],
      [null, 13],
    ],
  ],
  [13, `collect("code:custom_function:out")`, starting("RuntimeError")],
  [14, `collect("playbook_input:a", ID)`, starting("TypeError")],
  [15, `[collect("playbook_input:a"), collect("playbook_input:b")]`, [[["p"], ["q"]], []]],
  [16, `[decide([IP, "in", net]) for net in ("10.0.0.0/8", "192.168.0.0/16")]`, [true, false]],
  [17, `[decide([USER, "==", "ann"]), decide([USER, "==", "ann"], case_sensitive=False)]`, [false, true]],
  [
    18,
    `[decide([USER, "==", "bob"], [IP, "==", "10.1.2.3"], **how) for how in ({"logical_operator": "and"}, {})]`,
    [false, true],
  ],
  [19, `[decide([ZONE, "==", "x,y"], delimiter=None), decide([ZONE, "==", "x,y"])]`, [true, false]],
  [20, `kept([USER, "==", "bob"])`, [[12]]],
  [21, `kept([IP, "!=", ""])`, [[11], [12]]],
  [
    29,
    `[phantom.get_run_data(key="k"), phantom.save_block_result(key="k", value="1"), phantom.get_run_data(key="k")][::2]`,
    ["", "1"],
  ],
  [30, `phantom.get_list("cfg", values="tier")[2]["matches"][0]["value"]`, ["tier", "2"]],

  ["scalar and absent inputs", `[collect("playbook_input:one"), collect("playbook_input:no")]`, [[["r"]], [[null]]]],
  ["two inputs", `collect("playbook_input:a", "playbook_input:b")`, starting("TypeError")],
  ["an escaped dot", `[phantom.update(container, {"data": {"a.b": 1}}), collect(r"container:data.a\\.b")][1]`, [[1]]],
  ["limit and ids", "[collect(ID, limit=1), collect(ID, filter_artifacts=[13])]", [[[11]], [[13]]]],
  ["classic filtered artifacts", `collect("filtered-artifact:*.id", filter_artifacts=[12])`, [[12]]],
  ["flat collect", "phantom.collect(container, ID)", [11, 12, 13]],
  ["a piece", `kept([ZONE, "==", "y"])`, [[11]]],
  ["custom lists", `[kept([USER, op, "custom_list:staff"]) for op in ("in", "not in")]`, [[[12]], [[11], [13]]]],
  ["substring on the right", `kept(["b", "in", USER])`, [[12]]],
  ["unary", `kept([IP, "is None"])`, [[13]]],
  ["numbers as text", `[kept([ID, ">", "11"]), kept([IP, ">", 0])]`, [[[12], [13]], []]],
  [
    "another source is a gate",
    `[kept([ID, "==", 11], ["container:id", "==", n], logical_operator="and") for n in (7, 8)]`,
    [[[11]], []],
  ],
  ["literals alone", `any(phantom.condition(container=container, conditions=[[1, "==", 1]]))`, true],
  ["IPv6", `[decide(["2001:db8::1", "in", net]) for net in ("2001:db8::/32", "2001:db9::/32")]`, [true, false]],
  [
    "repetitions",
    `[fill("a\\n%%\\n{0}{1}\\n%%\\nb", [ID, "container:id"], name="n"), phantom.get_format_data("n__as_list")]`,
    ["a\n117\n127\n137\nb", ["117", "127", "137"]],
  ],
  ["an unset format", `phantom.get_format_data(name="never")`, null],
  ["dedup", `phantom.concatenate(["a", "b"], None, "a", dedup=True)`, ["a", "b"]],
  [
    "numbers keep their spelling",
    "[phantom.save_data([1.0, 2**64 + 1], 'k'), str(phantom.get_data('k'))][1]",
    "[1.0, 18446744073709551617]",
  ],
  [
    "notes",
    `[phantom.add_note(container, kind, title="t")[::2] for kind in ("general", "other")]`,
    [
      [true, 1],
      [false, null],
    ],
  ],
  ["a missing list", `phantom.get_list("no")[::2]`, [false, null]],
  ["check_list", `phantom.check_list("cfg", "EU")[::2]`, [true, 1]],
  ["delete_from_list", `[phantom.delete_from_list("cfg", "eu"), phantom.get_list("cfg")[2][0]][1]`, ["region", null]],
  [
    "objects",
    `[phantom.save_object("k", {"n": 1}, container_id=7), phantom.get_object("k", container_id=7)[0]["value"]][1]`,
    { n: 1 },
  ],
  ["a named pin", `[phantom.pin(container, text, name="p")[2] for text in "ab"]`, [1, 1]],
  [
    "a stale container",
    `[phantom.set_status(container, "open"), container["status"], phantom.get_container(7)["status"]][1:]`,
    ["new", "open"],
  ],
  [
    "a template",
    `phantom.render_template("{% for x in xs %}{% if x.n %}{{ x.n }}{% else %}-{% endif %}{% endfor %}", {"xs": [{"n": "<"}, {}]})`,
    "&lt;-",
  ],
  [
    "a call that is not simulated",
    "phantom.html_string_to_pdf('')",
    "on_start: phantom.html_string_to_pdf is not simulated.",
  ],
])("%s: %s", async (_name, expression, expected) => {
  expect(await evaluated(expression, CASE, NAMES)).toEqual(expected);
});

test("12: a later run sees only new artifacts, unless it asks for all", async () => {
  const later = { ...CASE, artifacts: [...(CASE.artifacts ?? []), { id: 14 }], last_artifact: 13 };
  expect(await evaluated(`[collect(ID), len(collect(ID, scope="all"))]`, later, NAMES)).toEqual([[[14]], 4]);
});

const LOCK = `phantom.act("lock user", parameters=[{"user": "Ann"}], assets=["dir"], name="lock", callback=done)`;
const locking = (done: string, start = LOCK) => playbookOf(start, block("done", done));

test("22, 23: a callback gets the action and one entry for each asset", async () => {
  const [action, results] = (await run(locking("out(action, results)"))).seen;
  expect(action).toMatchObject({ action: "lock user", action_name: "lock user", name: "lock" });
  expect(results).toMatchObject([
    { asset: "dir", status: "success", action_results: [{ parameter: { user: "Ann" } }] },
  ]);
  expect(results[0].action_results[0]).toEqual(expect.objectContaining({ data: [], summary: {} }));
});

test("24: an action is completed once it has failed, and the run fails", async () => {
  const asking = `out(phantom.completed(action_names=["lock"]))`;
  const result = await run(locking(asking, `${LOCK}\n${asking}`), { mocks: { lock: { status: "failed" } } });
  expect(result).toMatchObject({ seen: [false, true], status: "failed" });
});

test("25: an action that lacks a required parameter leaves no result", async () => {
  const reading = `out(results, phantom.collect2(container=container, datapath=["lock:action_result.status"]))`;
  expect((await run(locking(reading), { mocks: { lock: { required: ["domain"] } } })).seen).toEqual([[], []]);
});

test("26: a prompt with no recipient ends its branch, and the run succeeds", async () => {
  const result = await run(locking("out(1)", `phantom.prompt2(user="", role=None, name="ask", callback=done)`));
  expect(result).toMatchObject({ status: "success", seen: undefined, stalled: [{ kind: "no-recipient" }] });
  expect(result.log).toEqual([starting("error: ")]);
});

test("27: a prompt that times out calls back as failed, and fails the run", async () => {
  const result = await run(locking("out(success)", `phantom.prompt2(user="ann", name="ask", callback=done)`));
  expect(result).toMatchObject({ status: "failed", seen: [false], prompts: [{ status: "expired" }] });
});

test("28: a custom function's result is read by its block's name", async () => {
  const calling = playbookOf(
    `phantom.custom_function(custom_function="local/count", parameters=[{}], name="f", callback=done)`,
    block("done", `out(phantom.collect2(container=container, datapath=["f:custom_function_result.data.n"]))`),
    [functionOf("count", `return {"n": 4}`)],
  );
  expect((await run(calling)).seen).toEqual([[[4]]]);
});
