// Playbooks and custom functions as a repository keeps them.
import { createHash } from "node:crypto";
import type { PairText } from "../../compile/pair.ts";
import { soarJson } from "../../playbook/json.ts";
import { parseDocument } from "../../playbook/parse.ts";
import type { Playbook } from "../../playbook/schema.ts";
import type { Fields, Row } from "../../soar/client.ts";
import { known } from "./route.ts";
import { Refusal, type Store } from "./store.ts";

export interface Content extends PairText {
  kind: "playbook" | "custom_function";
  name: string;
}

export function currentIn(
  store: Store,
  repository: Row,
  { kind, name }: Pick<Content, "kind" | "name">,
): Row | undefined {
  const [field, id] = [kind === "playbook" ? "scm" : "scm_id", repository.id];
  return store.where(kind, { name, [field]: id, disabled: false })[0];
}

/** Every save makes a new id. The old one keeps answering, with its old content. */
export function save(store: Store, repository: Row, content: Content): Row {
  const previous = currentIn(store, repository, content);
  if (previous) previous.disabled = true;
  return addRevision(store, repository, content, previous);
}

export function addRevision(store: Store, repository: Row, { kind, name, json, python }: Content, previous?: Row): Row {
  const document = documentOf({ name, json });
  const fields =
    kind === "playbook"
      ? { ...playbookFields(document as Playbook), scm: repository.id, active: previous?.active }
      : {
          ...known(document, "description draft_mode inputs outputs python_version"),
          ...placeIn(repository),
          commit_sha: commitOf(store),
        };
  const row = store.add(kind, { ...fields, name, python, version: Number(previous?.version ?? 0) + 1 });
  store.importedJson.set(row, json);
  return row;
}

function playbookFields({ coa, category, labels, tags, draft_mode }: Playbook): Fields {
  const { playbook_type = "automation", playbook_trigger, input_spec, output_spec, data } = coa;
  const description = data.description ?? "";
  return { category, labels, tags, draft_mode, playbook_type, playbook_trigger, input_spec, output_spec, description };
}

export function placeIn(repository: Row): Fields {
  return { scm_id: repository.id, is_read_only: repository.read_only };
}

export function commitOf(store: Store): string {
  return createHash("sha1").update(store.now()).digest("hex");
}

/** A function that was written through the API has no imported file, so one is made from its record. */
export function pairOf(store: Store, row: Row): PairText {
  const fields = () => ({
    custom_function_id: row.commit_sha,
    ...known(row, "description draft_mode inputs outputs python_version"),
  });
  return { json: store.importedJson.get(row) ?? soarJson(fields()), python: String(row.python) };
}

export function graphOf(store: Store, playbook: Row): Playbook {
  return documentOf({ name: String(playbook.name), json: pairOf(store, playbook).json }) as Playbook;
}

export function documentOf({ name, json }: Pick<Content, "name" | "json">): Fields {
  const parsed = parseDocument(json, `${name}.json`);
  if (parsed.kind === "unrelated") throw new Refusal(400, `${name}.json is no playbook or custom function.`);
  return parsed.kind === "playbook" ? parsed.playbook : parsed.document;
}
