// What moves between a folder and an instance: a playbook of either editor, or a custom function, with both its halves.
import { hash } from "node:crypto";
import { InputError } from "../platform/errors.ts";
import { withRepositoryIds } from "../playbook/instance-names.ts";
import { soarJson } from "../playbook/json.ts";
import { normalisePython } from "../playbook/seal.ts";
import type { Loaded, LoadedDocument, LoadedPlaybook } from "./load.ts";

export type Item = (LoadedPlaybook | LoadedDocument) & { python: string };

export const FUNCTIONS_FOLDER = "custom_functions";

export function asItem(loaded: Loaded): Item {
  if (loaded.kind === "python-only") throw new InputError(`${loaded.jsonPath}: is missing. Restore it from git.`);
  if (loaded.python !== undefined) return loaded as Item;
  const remedy = loaded.kind === "playbook" ? "`soarctl compile` writes it." : "Restore it from git.";
  throw new InputError(`${loaded.pythonPath}: is missing. ${remedy}`);
}

/** Where SOAR's own git layout keeps it, without extension. It also tells a function from a playbook of the same name. */
export function placeOf(kind: Item["kind"], name: string): string {
  return kind === "function" ? `${FUNCTIONS_FOLDER}/${name}` : name;
}

/** Each save stamps these anew. */
const STAMPS = { create_time: undefined, custom_function_id: undefined, platform_version: undefined };

/** Equal for two copies that differ only in spelling, line ends and what an instance stamps on them. */
export function fingerprintOf(item: Item): string {
  let document: object;
  if (item.kind === "playbook") {
    const { coa, ...top } = withRepositoryIds(item.playbook, () => 0);
    document = { ...top, coa: { ...coa, data: { ...coa.data, hash: undefined } } };
  } else {
    document = item.document;
  }
  return hash("sha256", `${soarJson({ ...document, ...STAMPS })}\0${normalisePython(item.python)}`);
}
