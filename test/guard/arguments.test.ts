import { expect, test } from "vitest";
import { embeddedIn } from "../../src/guard/embedded-searches.ts";
import { SPLUNK_DATA, splunkStandIn } from "../../src/sandbox/splunk/index.ts";
import { rig } from "./rig.ts";

const panel = (search: string) => `<dashboard><row><panel><chart>${search}</chart></panel></row></dashboard>`;
const studio = (type: string, options: object) => ({ dataSources: { a: { type, options } } });

test("every argument that carries a search, an index, a time or a size is inspected", async () => {
  const savedSearches = {
    ...SPLUNK_DATA.savedSearches,
    Payroll: { search: "`payroll`", "dispatch.earliest_time": "-1h" },
  };
  const scoped = { indexes: ["main", "wineventlog"], alert_actions: ["logevent"] };
  const changes = { defaults: { role: "lead", unknown_tool: "allow" }, roles: { lead: scoped } };
  const { connect, calls } = await rig("strict", changes, splunkStandIn({ ...SPLUNK_DATA, savedSearches }));
  const { call } = await connect();
  const query = "index=main";
  const refusals: [string, object, string][] = [
    ["run_splunk_search", {}, "no search"],
    ["run_splunk_search", { query: [query] }, "must be text"],
    ["run_splunk_search", { query, spl: "index=hr" }, "spl: at 1:1"],
    ["run_splunk_search", { query, earliest_time: "" }, "all time"],
    ["run_splunk_search", { query, earliest_time: 0 }, "all time"],
    ["run_splunk_search", { query, earliest: "-1h" }, "calls it earliest_time"],
    ["run_splunk_search", { query: `${query} earliest=-1h`, earliest_time: "rt-1h" }, "real-time"],
    ["run_splunk_search", { query, latest_time: "rt" }, "real-time"],
    ["run_splunk_search", { query: "`payroll`" }, 'With its macros expanded, at 1:8 (index=hr): Index "hr"'],
    ["run_splunk_search", { query: "index=main `unknown`" }, "Splunk's parser rejects it"],
    ["run_oneshot_search", { query, max_results: 0 }, "from 1 to 1000"],
    ["get_metadata", { index: "hr" }, "out of scope"],
    ["get_metadata", { index: "main | delete" }, "plain index"],
    ["get_metadata", {}, "Name one of"],
    ["get_metadata", { index: "main", field: "host | delete" }, "plain name"],
    ["get_metadata", { index: "main", earliest_time: "-1h | delete" }, "not a time"],
    ["get_kvstore_data", { collection: "salaries", query: {} }, "out of scope"],
    ["create_saved_search", { search: query }, "all time"],
    ["create_alert", { search: query, alert_condition: "search a>1 | sendemail to=x" }, "alert_condition"],
    ["create_alert", { search: query, actions: [{ name: "webhook" }] }, '"webhook"'],
    ["create_alert", { search: query, actions: "logevent, email" }, '"email"'],
    ["execute_saved_search", { name: "Payroll" }, '"hr"'],
    ["execute_saved_search", { name: "Missing" }, "cannot be read"],
    ["execute_saved_search", { name: "Failed logons", earliest_time: "-1y" }, "days back"],
    [
      "create_dashboard",
      { definition: panel("<search><query>index=main &#124; del<!-- -->ete</query></search>") },
      "deletes",
    ],
    ["create_dashboard", { definition: panel('<search ref="Payroll"/>') }, '"hr"'],
    ["create_dashboard", { definition: panel("<search><earliest>0</earliest></search>") }, "all time"],
    ["create_dashboard", { definition: JSON.stringify(studio("ds.search", { query: "index=hr" })) }, '"hr"'],
    ["create_dashboard", { definition: studio("ds.search", { query: 'index=main u="$u|s$"' }) }, "is missing"],
    ["create_dashboard", { definition: studio("ds.search", { query: "index=main $more$" }) }, "$name|s$"],
  ];
  for (const [name, input, words] of refusals) expect((await call(name, input)).text).toContain(words);
  expect(calls()).toEqual([]);

  const passes: [string, object][] = [
    ["get_metadata", { index: "main", field: "host" }],
    ["create_alert", { search: "`windows`", alert_condition: "search count > 5", actions: [{ name: "logevent" }] }],
    ["execute_saved_search", { name: "Failed logons" }],
    [
      "create_dashboard",
      { definition: panel('<search base="a"><query><![CDATA[where n<5 AND u=$u|s$]]></query></search>') },
    ],
    ["create_dashboard", { definition: studio("ds.chain", { query: "| stats count" }) }],
  ];
  for (const [name, input] of passes) expect((await call(name, input)).text).not.toContain("[guard]");
  expect(calls()[1].search).toBe("`windows`");
});

test("the backend is left nothing to guess", async () => {
  const { connect, calls } = await rig("strict", { spl: { max_events: 50 } });
  const { call, search } = await connect();
  for (const query of ["```a``` |makeresults", "rest index=main", "SEARCH\nindex=main"]) await search(query);
  expect((await call("run_splunk_search", { query: "index=main", earliest_time: null })).text).toContain("| head 50");
  expect(calls()).toMatchObject([
    { query: "| makeresults", max_results: 50 },
    { query: "search rest index=main" },
    { query: "search index=main" },
    { query: "index=main | head 50", earliest_time: "-24h" },
  ]);
});

test("Splunk's parser is believed when it sees more, and is needed only where the policy says", async () => {
  const standIn = splunkStandIn();
  let answer: object = { json: { commands: [{ command: "search" }, { command: "collect" }] } };
  const handle = (request) =>
    request.path.endsWith("/v2/parser")
      ? { status: 404 }
      : request.path.endsWith("/parser")
        ? answer
        : standIn.handle(request);
  const strict = await (await rig("strict", {}, { ...standIn, handle })).connect();
  const lenient = await (await rig("strict", { spl: { require_parser: false } }, { ...standIn, handle })).connect();
  expect((await strict.search("index=main")).text).toContain("As Splunk reads it, collect writes data");
  expect((await strict.search("`windows`")).text).toContain("does not say what the macros stand for");
  answer = { status: 500 };
  expect((await strict.search("index=main")).text).toContain("has to see this search");
  expect((await lenient.search("index=main")).isError).toBeUndefined();
  expect((await lenient.search("`windows`")).text).toContain("has to see this search");
});

test.each([
  ["<!DOCTYPE a [<!ATTLIST search ref CDATA 'Payroll'>]><search/>", "hides"],
  ["<query>a<b/>| delete</query>", "hides"],
  ["<query>a<?b?>| delete</query>", "hides"],
  ["<query>&x;</query>", "well-formed"],
  ["<query>a", "well-formed"],
  ["<search ref=Payroll/>", "well-formed"],
  ['<search ref="a" ref="Payroll"/>', "well-formed"],
  ["<a/><query>b</query>", "well-formed"],
  ["<form>".repeat(2000) + "</form>".repeat(2000), "nests"],
  ["<form>".repeat(100_000) + "</form>".repeat(100_000), "nests"],
])("dashboard %# is not guessed at", (xml, words) => expect(() => [...embeddedIn(xml, "definition")]).toThrow(words));

test.each([
  ['\ufeff\n<?xml version="1.0"?>\r\n<search><query>a &lt; 1</query></search>', "search", "a < 1"],
  [`<search id=" base='a'"><query>b</query></search>`, "search", "b"],
  ['<form><search base="a"/><searchString>b</searchString></form>', "search", "b"],
  ['<search base="a"><query>b</query></search>', "fed", "b"],
  ["<search><earliest/></search>", "earliest", ""],
  ['<dashboard><definition><![CDATA[{"query": "b"}]]></definition></dashboard>', "search", "b"],
])("the dashboard %j is read as XML", (xml, kind, value) =>
  expect([...embeddedIn(xml, "definition")]).toMatchObject([{ kind, value }]),
);

test("text that merely starts like XML is not a dashboard", () => {
  expect([...embeddedIn({ BREAK_ONLY_BEFORE: "<Event", title: "<5 errors" }, "")]).toEqual([]);
});

test("a role that is kept to some indexes reads only the jobs that the caller started", async () => {
  const { listen } = await rig("strict", { identity: { source: "header" }, principals: { lee: "engineer" } });
  const open = await listen({ GUARD_PROXY_SECRET: "proxy-secret" });
  const [ana, ben, lee] = await Promise.all(
    ["ana", "ben", "lee"].map((name) => open({ "X-Guard-Principal": name, "X-Guard-Proxy-Secret": "proxy-secret" })),
  );
  const reads = async (who: typeof ana, input: object, tool = "get_search_job_info") =>
    !(await who.call(tool, input)).isError;
  await ana.search("index=main job");
  await ben.call("run_oneshot_search", { query: "index=main job", sid: "job.1" });
  await ben.call("run_oneshot_search", { query: "index=main job", job_id: "job.2" });
  const first = { job_id: "job.1" };
  expect([await reads(ana, first), await reads(ben, first), await reads(lee, first)]).toEqual([true, false, true]);
  expect(await reads(ana, { sid: "job.1" }, "splunk_get_query_results")).toBe(true);
  for (const input of [{ job_id: "in.a.row" }, { job_id: "job.1/../x" }, { sid: "job.1" }, { ...first, sid: "x" }, {}])
    expect(await reads(ana, input), JSON.stringify(input)).toBe(false);
});
