import fc from "fast-check";
import { expect, test } from "vitest";
import { INCIDENT } from "../../src/sandbox/sentinelone/data.ts";
import { fitted, MAX_RESULT_CHARACTERS } from "../../src/sentinelone/fit.ts";
import { ALERT, startConsole } from "../support/sentinelone.ts";

test("following the cursor of pages that were cut gives every record once, and whole", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  s1.interfere(async (request, standIn) => {
    const response = await standIn(request);
    for (const { node } of response.json.data.alerts.edges) node.description = "word ".repeat(600);
    return response;
  });
  const seen = [];
  let after: string | undefined;
  do {
    const { json, size } = await call("list_alerts", { first: 100, after });
    expect(size).toBeLessThanOrEqual(MAX_RESULT_CHARACTERS);
    expect(json.truncated === true).toBe(json.pageInfo.hasNextPage);
    seen.push(...json.edges.map(({ node }) => `${node.externalId} ${node.description.length}`));
    after = json.next_after;
    if (after) expect(json.pageInfo.endCursor).toBe(after);
  } while (after);
  expect(seen).toEqual(Array.from({ length: 24 }, (_, at) => `example-${at + 1} 3000`));
});

test("a cut inventory page says where to go on", async () => {
  const s1 = await startConsole();
  const data = Array.from({ length: 1000 }, (_, at) => ({ id: `asset-${at}`, name: `host-${at}` }));
  s1.interfere(() => ({ json: { data, pagination: { totalItems: 1005 } } }));
  const { json } = await (await s1.mcp()).call("list_inventory_items", { limit: 1000, skip: 5 });
  expect(json).toMatchObject({ truncated: true, next_skip: 5 + json.data.length, pagination: { totalCount: 1005 } });
});

test("a huge record keeps its small fields and names what was cut; a shell gets it whole; past 16 MiB it is refused", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  const alert = (size: number) => () => ({
    json: { data: { alert: { description: '"\n'.repeat(size / 2), severity: "LOW" } } },
  });
  s1.interfere(alert(2_000_000));
  const { json, size } = await call("get_alert", { alert_id: ALERT });
  expect(size).toBeLessThanOrEqual(MAX_RESULT_CHARACTERS);
  expect(json).toMatchObject({
    severity: "LOW",
    fields_truncated: true,
    cut: [expect.stringMatching(/^description: \d+ of 2000000/)],
  });
  expect(JSON.parse((await s1.run(["alert", "get", ALERT, "--json"])).stdout).description).toHaveLength(2_000_000);
  s1.interfere(alert(9_000_000));
  expect((await call("get_alert", { alert_id: ALERT })).json.error).toMatchObject({
    retryable: false,
    message: expect.stringContaining("16 MiB"),
  });
});

test("a long VirusTotal list is followed to 100 items, and gives the headlines of each", async () => {
  const s1 = await startConsole();
  const item = { id: "203.0.113.1", attributes: { reputation: -3, whois: "line\n".repeat(500) } };
  s1.interfere(({ query }) => ({
    json: { data: Array(Number(query.get("limit"))).fill(item), meta: { cursor: "next" } },
  }));
  const input = { hash_value: INCIDENT.sha256, relationship_type: "contacted_ips" };
  const { json } = await (await s1.mcp()).call("threat_intel_get_file_relationships", input);
  expect(s1.requests.map(({ query }) => String(query))).toEqual([
    "limit=40",
    "limit=40&cursor=next",
    "limit=20&cursor=next",
  ]);
  expect(json).toMatchObject({ count: 100, more: true, fields_truncated: true });
  expect(json.relationships).toEqual(Array(100).fill({ id: item.id, attributes: { reputation: -3 } }));
});

test("any result fits, and is either whole or says that it is not", () => {
  const long = fc
    .tuple(fc.string({ unit: "binary", maxLength: 4 }), fc.nat(9000))
    .map(([text, times]) => text.repeat(times));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.integer(),
      long,
      fc.array(tie("value"), { maxLength: 4 }),
      fc.dictionary(fc.oneof(fc.string(), long), tie("value"), { maxKeys: 4 }),
      fc.nat(3000).map((size) => Object.fromEntries(Array.from({ length: size }, (_, at) => [`key${at}`, at]))),
    ),
  }));
  const property = fc.property(fc.array(value, { maxLength: 4 }), value, (rows, other) => {
    const result: any = fitted({ rows, other }, { key: "rows", resume: () => ({ hint: "Go on." }) });
    expect(JSON.stringify(result).length).toBeLessThanOrEqual(MAX_RESULT_CHARACTERS);
    if (!result.truncated && !result.fields_truncated) expect(result).toEqual({ rows, other });
  });
  fc.assert(property, { seed: 9, numRuns: 150 });
});
