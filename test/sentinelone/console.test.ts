// Where the console differs from what its published client suggests.
import { expect, test } from "vitest";
import { answerInventory } from "../../src/sandbox/sentinelone/inventory.ts";
import { ALERT, startConsole } from "../support/sentinelone.ts";

const ids = (items: { id: string }[]) => items.map(({ id }) => id);
const among = (fieldId: string, values: string[], isNegated = false) => ({
  filters: [{ fieldId, filterType: "string_in", values, isNegated }],
});

test("an inventory is read past its first 1,000 assets, whole or from any place", async () => {
  const s1 = await startConsole();
  const assets = Array.from({ length: 2500 }, (_, at) => ({ id: `asset-${at}`, name: `host-${at}` }));
  const answer = (request) => answerInventory(request, JSON.parse(String(request.body) || "{}"), assets) as any;
  s1.interfere(answer);
  for (const command of [["list"], ["search", "--where", "name~host"]]) {
    const { stdout } = await s1.run(["inventory", ...command, "--all", "--json"]);
    expect(JSON.parse(stdout)).toEqual({ data: assets, pagination: expect.objectContaining({ totalCount: 2500 }) });
  }
  expect(s1.requests).toHaveLength(6);

  const { call } = await s1.mcp();
  const { json } = await call("list_inventory_items", { skip: 2100, limit: 2 });
  expect([ids(json.data), json.next_skip]).toEqual([["asset-2100", "asset-2101"], 2102]);
  expect((await call("search_inventory_items", { skip: 2499 })).json).not.toHaveProperty("next_skip");
  expect((await call("list_inventory_items", { skip: 9000 })).json.data).toEqual([]);

  s1.interfere((request) => ({ json: { ...answer(request).json, pagination: { totalCount: 2500 } } }));
  expect((await call("list_inventory_items", { skip: 2100 })).json.error.message).toContain("no cursor");
});

test("surfaces, views and order are the console's", async () => {
  const s1 = await startConsole();
  const { call } = await s1.mcp();
  expect(ids((await call("list_inventory_items", { surface: "NETWORK_DISCOVERY" })).json.data)).toEqual(["asset-4"]);
  expect((await call("list_alerts", { view_type: "THIRD_PARTY" })).json.totalCount).toBe(0);
  expect((await call("list_alerts", { view_type: "MY_TEAM" })).json.error).toMatchObject({
    code: "invalid_argument",
    message: expect.stringContaining("no view MY_TEAM"),
  });
  expect((await call("list_alerts", { first: 1 })).json.edges[0].node.id).toBe(ALERT);

  s1.interfere((request, standIn) =>
    standIn({ ...request, body: Buffer.from(String(request.body).replace("sort:", "sortGone:")) }),
  );
  expect(await call("list_alerts")).toMatchObject({
    json: { totalCount: 24 },
    beside: expect.stringContaining("cannot sort"),
  });
});

test("false positives are found by their verdict, and a status that is not known is remarked on", async () => {
  const { call } = await (await startConsole()).mcp();
  const total = async (input: object) => (await call("search_alerts", input)).json.totalCount;
  expect(await total(among("status", ["FALSE_POSITIVE"]))).toBe(22);
  expect(await total({ filters: [{ fieldId: "status", filterType: "string_equals", value: "FALSE_POSITIVE" }] })).toBe(
    22,
  );
  expect(await total(among("analystVerdict", ["FALSE_POSITIVE"]))).toBe(22);
  expect(await total(among("status", ["FALSE_POSITIVE", "NEW"], true))).toBe(1);
  expect((await call("search_alerts", among("status", ["FALSE_POSITIVE", "NEW"]))).json.error.message).toContain(
    "analystVerdict",
  );
  expect((await call("search_alerts", among("status", ["OPEN"]))).beside).toContain("NEW, IN_PROGRESS, RESOLVED");
});
