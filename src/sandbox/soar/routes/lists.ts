// Custom lists.
import { isObject } from "../../../platform/json.ts";
import { type Routes, readable, removal, requireFields, saved } from "../route.ts";
import { Refusal } from "../store.ts";

/** A flat array is wrapped into two dimensions. */
function rowsOf(content: unknown): unknown[][] {
  if (!Array.isArray(content)) throw new Refusal(500, "Internal server error.");
  return content.map((row) => [row].flat());
}

const csvCell = (cell: unknown) =>
  /[",\r\n]/.test(String(cell)) ? `"${String(cell).replaceAll('"', '""')}"` : (cell ?? "");

export const LIST_ROUTES: Routes = {
  ...readable("decided_list"),
  "GET decided_list/:id": ({ store, id }) => store.named("decided_list", id),
  "GET decided_list/:id/formatted_content": ({ store, id }) =>
    rowsOf(store.named("decided_list", id).content)
      .map((row) => `${row.map(csvCell).join(",")}\r\n`)
      .join(""),
  "DELETE decided_list/:id": removal("decided_list"),

  "POST decided_list"({ store, body }) {
    requireFields(body, "name");
    if (store.where("decided_list", { name: body.name }).length > 0)
      throw new Refusal(400, `A list named "${body.name}" already exists.`);
    return saved(store.add("decided_list", { name: body.name, content: rowsOf(body.content) }));
  },
  "POST decided_list/:id"({ store, id, body }) {
    const list = store.named("decided_list", id);
    const rows = rowsOf(body.content ?? list.content);
    for (const [at, row] of Object.entries(isObject(body.update_rows) ? body.update_rows : {})) {
      if (!rows[Number(at)]) throw new Refusal(400, `Row ${at} is out of range.`);
      rows[Number(at)] = [row].flat();
    }
    const deleted = [body.delete_rows].flat();
    list.content = [...rows.filter((_, at) => !deleted.includes(at)), ...rowsOf(body.append_rows ?? [])];
    return { success: true };
  },
};
