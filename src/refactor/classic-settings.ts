// The canvas of a classic playbook. It repeats the Python's names and code, and the old editor writes the Python from it.
import { type JsonObject, objectsIn, valueAt } from "../platform/json.ts";
import { type NameChange, renamedEach, renameInComparison, splitReference } from "./named-settings.ts";

const CODE_KEYS = "block_code custom_code userGeneratedCode join_code custom_join callback_code custom_callback";

export function cellsOf(document: JsonObject): JsonObject[] {
  return objectsIn(valueAt(document, "coa.data.joint.cells"));
}

/** The fields that hold Python, each as its owner and key. */
export function classicCodeFields(document: JsonObject): [JsonObject, string][] {
  const fields = [
    ...objectsIn([valueAt(document, "coa.data")]).map((data): [JsonObject, string] => [data, "code_block"]),
    ...cellsOf(document).flatMap((cell) => CODE_KEYS.split(" ").map((key): [JsonObject, string] => [cell, key])),
  ];
  return fields.filter(([owner, key]) => typeof owner[key] === "string");
}

/** Changes the document in place. */
export function renameInClassicSettings(document: JsonObject, change: NameChange): void {
  if (Array.isArray(document.labels)) document.labels = renamedEach(document.labels, "labels", change);
  for (const cell of cellsOf(document)) {
    for (const asset of objectsIn(cell.assets)) follow(asset, "asset_name", ["name"], (name) => change("assets", name));
    for (const call of objectsIn(cell.configured)) {
      follow(call, "setLabelLabel", ["setLabelLabel_display"], (name) => change("labels", name));
      for (const key of Object.keys(call).filter((one) => one.endsWith("ListList")))
        follow(call, key, [`${key}_display`], (name) => change("lists", name));
    }
    for (const comparison of objectsIn(cell.outputs).flatMap(({ conditions }) => objectsIn(conditions)))
      renameInComparison(comparison, comparison.comparison, change);
    renameCallee(cell, change);
  }
}

function renameCallee(cell: JsonObject, change: NameChange): void {
  const [key, kind] = cell.playbook ? (["playbook", "playbooks"] as const) : (["customFunction", "functions"] as const);
  const old = cell[key];
  follow(cell, key, ["cfDisplayPath", "name"], (reference) => change(kind, reference));
  if (typeof old !== "string" || cell[key] === old) return;
  const [was, is] = [old, String(cell[key])].map((reference) => splitReference(reference).name);
  const chosen = cell.selectedCustomFunction;
  const ports = ["inputs", "outputs"].flatMap((side) => objectsIn(valueAt(chosen, side)));
  for (const [owners, field] of [
    [[cell, chosen], "name"],
    [ports, "_pretty_custom_function"],
    [objectsIn([cell.attrs]).map((attrs) => attrs[`.${key}`]), "text"],
  ] as const)
    for (const owner of objectsIn(owners)) if (owner[field] === was) owner[field] = is;
}

/** `copies` are fields that only show the name. */
function follow(owner: JsonObject, key: string, copies: string[], change: (name: string) => string): void {
  const old = owner[key];
  if (typeof old !== "string" || old === "") return;
  for (const field of [key, ...copies]) if (owner[field] === old) owner[field] = change(old);
}
