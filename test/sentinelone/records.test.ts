import { expect, test } from "vitest";
import { ALERT, startConsole } from "../support/sentinelone.ts";

const USER = "1900000000000000001";
const INCLUSIVE = { startInclusive: true, endInclusive: true };

test("each filter type becomes its FilterInput, and the console applies it", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  const start = Date.now() - 86_400_000;
  const rows: [fieldId: string, filterType: string, given: object, key: string, matches: number][] = [
    ["severity", "string_equals", { value: "HIGH" }, "stringEqual", 1],
    ["severity", "string_in", { values: ["HIGH", "LOW"] }, "stringIn", 12],
    ["assigneeUserId", "int_equals", { value: 7 }, "intEqual", 0],
    ["assigneeUserId", "int_in", { values: [7] }, "intIn", 0],
    ["assigneeUserId", "int_range", { start: 7, ...INCLUSIVE }, "intRange", 1],
    ["assigneeUserId", "long_equals", { value: 7 }, "longEqual", 0],
    ["assigneeUserId", "long_in", { values: [7, 8] }, "longIn", 0],
    ["assigneeUserId", "long_range", { start: 7, ...INCLUSIVE, startInclusive: false }, "longRange", 1],
    ["alertNoteExists", "boolean_equals", { value: false }, "booleanEqual", 1],
    ["alertNoteExists", "boolean_in", { values: [true, null] }, "booleanIn", 23],
    ["createdAt", "datetime_range", { start, ...INCLUSIVE }, "dateTimeRange", 2],
    ["alertName", "fulltext", { values: ["MALWARE"] }, "match", 1],
    ["alertName", "fulltext_in", { values: ["malware", "connections"] }, "matchIn", 2],
  ];
  for (const [fieldId, filterType, given, key, matches] of rows) {
    for (const isNegated of [false, true]) {
      const { json } = await call("search_alerts", { filters: [{ fieldId, filterType, isNegated, ...given }] });
      expect(s1.lastBody().variables.filters).toEqual([{ fieldId, isNegated, [key]: given }]);
      expect(json.totalCount, filterType).toBe(isNegated ? 24 - matches : matches);
    }
  }
});

test("a 19-digit id reaches the console exactly, or is refused if it was already rounded", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  const filter = { fieldId: "assigneeUserId", filterType: "long_equals" };
  for (const filters of [[{ ...filter, value: USER }], JSON.stringify([{ ...filter, value: 0 }]).replace("0", USER)]) {
    expect((await call("search_alerts", { filters })).json.totalCount).toBe(1);
    expect(String(s1.requests.at(-1)?.body)).toContain(`{"value":${USER}}`);
  }
  expect((await call("search_alerts", { filters: [{ ...filter, value: Number(USER) }] })).json.error.message).toContain(
    "as a string",
  );
});

test("times in filters take several spellings, and a faulty filter is named", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  const range = (given: object) => [{ fieldId: "createdAt", filterType: "datetime_range", ...given }];
  await call("search_alerts", { filters: range({ start: "1767225600000", end: "2026-01-02T01:00:00+01:00" }) });
  expect(s1.lastBody().variables.filters[0].dateTimeRange).toMatchObject({ start: 1767225600000, end: 1767312000000 });
  const faults: [object[], string][] = [
    [range({ start: "1767225600000000000" }), "more than 13 digits"],
    [range({}), "needs a start"],
    [range({ start: 1, ned: 2 }), "ned"],
    [[{ fieldId: "id", filterType: "string_equal", value: "x" }], 'Did you mean "string_equals"'],
    [[{ fieldId: "id", filterType: "string_in", value: "x" }], "filters.0.values"],
    [[{ fieldId: "id", filterType: "string_in", values: Array(101).fill("x") }], "100"],
    [Array(51).fill(range({ start: 1 })[0]), "50"],
  ];
  for (const [filters, message] of faults)
    expect((await call("search_alerts", { filters })).json.error.message).toContain(message);
});

test("fields choose from known names, and nothing else enters the document", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  const selected = async (name: string, fields: unknown) => {
    expect((await call(name, { fields })).isError).toBe(false);
    return /node \{ (.*) \} cursor/.exec(s1.lastBody().query)?.[1];
  };
  expect(await selected("list_alerts", [])).toBe("id");
  expect(await selected("list_alerts", '["severity","asset"]')).toBe("id severity asset { id name type }");
  expect(await selected("list_vulnerabilities", ["scope { site { name } }", "asset { osType }"])).toBe(
    "id scope { site { id name } } asset { id osType }",
  );
  expect(await selected("list_misconfigurations", ["admissionRequest { userName }"])).toBe(
    "id admissionRequest { userName }",
  );

  s1.interfere();
  const refused = [
    "nmae",
    "__typename",
    "name { x }",
    "a: name",
    "name @skip(if: true)",
    "...F",
    "asset { $v }",
    "asset {",
    "} }",
    "asset { }",
    "asset { secret }",
  ];
  for (const field of refused)
    expect((await call("list_alerts", { fields: [field] })).json.error?.code, field).toBe("invalid_argument");
  expect(s1.requests).toEqual([]);
});

test("an older console is asked again only where that cannot widen the result", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  s1.interfere((request, standIn) => {
    const body = String(request.body)
      .replace("dataSources", "dataSourcesGone")
      .replace("viewType: $", "viewTypeGone: $");
    return standIn({ ...request, body: Buffer.from(body) });
  });
  expect((await call("list_alerts")).json.totalCount).toBe(24);
  expect((await call("get_alert", { alert_id: ALERT })).json.severity).toBe("CRITICAL");
  expect((await call("list_alerts", { view_type: "CLOUD" })).json.error.message).toContain("no view CLOUD");
});

test("unknown enum values pass through, nulls are left out, and null arguments count as absent", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  expect((await call("search_alerts", { filters: null, after: null, first: "1" })).json.totalCount).toBe(24);
  s1.interfere(() => ({ json: { data: { alert: { id: ALERT, severity: "CATASTROPHIC", ticketId: null } } } }));
  expect((await call("get_alert", { alert_id: ALERT })).json).toEqual({ id: ALERT, severity: "CATASTROPHIC" });
});
