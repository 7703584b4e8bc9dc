import { expect, test } from "vitest";
import { startSession } from "./session.ts";

test("what a read would hide stands in no audit record, hold or question, even if the write fails", async () => {
  const { call, data, home, asked } = await startSession();
  const header = ["user", "Password 2 (old)", null];
  const { id } = await data("soar_create_custom_list", { name: "logins", rows: [header, ["al", "Xq7created"]] });
  const list_ref = "logins";
  await data("soar_append_to_custom_list", { list_ref, row: ["bob", "Xq7"] });
  await data("soar_append_to_custom_list", { list_ref, row: ["cy", 73917391] });
  await data("soar_update_custom_list_row", { list_ref, row_index: 1, row: ["al", "Xq7updated"] });
  await data("soar_rest_post", { path: `decided_list/${id}`, payload: { update_rows: { 1: ["dee", "Xq7raw"] } } });
  expect(JSON.stringify(await data("soar_get_custom_list", { list_ref }))).not.toMatch(/Xq7|73917391/);
  await data("soar_replace_custom_list", { list_ref, rows: [["eve", "Xq7replaced"]] });
  await data("soar_append_to_custom_list", { list_ref, row: ["api_key", "Xq7beside"] });
  await call("soar_append_to_custom_list", { list_ref: "mistyped", row: ["bob", "Xq7lost"] });
  await call("soar_update_custom_list_row", { list_ref, row_index: 99, row: ["bob", "Xq7lost"] });
  await call("soar_rest_post", { path: "asset", payload: { name: "new", configuration: { login: "Xq7asset" } } });

  const log = home.read("audit.jsonl");
  expect(log).toContain('["bob","«redacted»"]');
  expect(asked.join()).toContain("dee");
  expect(log + asked.join()).not.toMatch(/Xq7|73917391/);
});
