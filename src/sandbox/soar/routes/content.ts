// Playbooks, custom functions and their repositories.
import { describeError } from "../../../platform/errors.ts";
import type { Playbook } from "../../../playbook/schema.ts";
import type { Fields, Row } from "../../../soar/client.ts";
import { packPair, pairsInArchive } from "../../../sources/archive.ts";
import { loadPair } from "../../../sources/load.ts";
import { type Content, commitOf, currentIn, documentOf, graphOf, pairOf, placeIn, save } from "../content.ts";
import { known, type Routes, readable, removal, requireFields, saved } from "../route.ts";
import { Refusal, type Store } from "../store.ts";

const FUNCTION_FIELDS = "description python inputs outputs draft_mode";

function writable(store: Store, reference: unknown): Row {
  const repository = store.named("scm", reference);
  if (repository.read_only) throw new Refusal(403, `The repository "${repository.name}" is read-only.`);
  return repository;
}

function contentOf(base64: string, kind: Content["kind"]): Content {
  try {
    const bytes = Buffer.from(base64, "base64");
    const [loaded, ...others] = pairsInArchive(bytes, "archive", { keepsFolder: true }).flatMap(
      (pair) => loadPair(pair) ?? [],
    );
    const isKind = (loaded?.kind === "function") === (kind === "custom_function");
    if (loaded && "json" in loaded && loaded.python !== undefined && isKind && others.length === 0)
      return { kind, name: loaded.pair.stem, json: loaded.json, python: loaded.python };
  } catch (error) {
    throw new Refusal(400, `Failed to import: ${describeError(error)}`);
  }
  throw new Refusal(400, `The archive must hold the .json and the .py of one ${kind.replace("_", " ")}.`);
}

/** SOAR takes such a playbook without a word, and keeps it as a draft. */
function lacksVersions(content: Content): boolean {
  const { coa } = documentOf(content) as Partial<Playbook>;
  return !coa?.python_version || !coa.schema || !coa.version;
}

function transfers(kind: Content["kind"]): Routes {
  return {
    [`GET ${kind}/:id/export`]({ store, id }) {
      const row = store.get(kind, id);
      return packPair(String(row.name), pairOf(store, row));
    },
    [`POST import_${kind}`]({ store, body }) {
      const scm = (kind === "playbook" && body.scm_id) || body.scm;
      requireFields({ ...body, scm }, `${kind} scm`);
      if ("scm_id" in body && !Number.isInteger(body.scm_id)) throw new Refusal(400, "scm_id must be an integer.");
      const repository = writable(store, scm);
      const content = contentOf(String(body[kind]), kind);
      if (currentIn(store, repository, content) && body.force !== true)
        throw new Refusal(400, `"${content.name}" already exists in this repository. Use force to overwrite it.`);
      const row = save(store, repository, content);
      if (kind === "playbook" && lacksVersions(content))
        Object.assign(row, { draft_mode: true, passed_validation: false, active: false });
      // Only the function's answer is known to hold the id.
      return kind === "playbook" ? { success: true, message: `Playbook "${content.name}" imported` } : saved(row);
    },
  };
}

function functionChanges(store: Store, body: Fields): Fields {
  if (body.python !== undefined) requireFields(body, "commit_message");
  return { draft_mode: true, ...known(body, FUNCTION_FIELDS), commit_sha: commitOf(store) };
}

export const CONTENT_ROUTES: Routes = {
  ...readable("playbook", (row, { store }) => !row.disabled || store.habits.listsSuperseded),
  ...readable("custom_function", (row) => !row.disabled),
  ...readable("scm"),
  ...transfers("playbook"),
  ...transfers("custom_function"),

  "GET /coa/playbooks/:id"({ store, id }) {
    const row = store.get("playbook", id);
    return {
      ...known(row, "id name version python playbook_type playbook_trigger input_spec output_spec passed_validation"),
      current_id: currentIn(store, store.get("scm", row.scm), { kind: "playbook", name: String(row.name) })?.id,
      coa_data: store.habits.editorHasGraph ? graphOf(store, row).coa.data : {},
    };
  },
  "POST playbook/:id"({ store, id, body }) {
    const row = store.get("playbook", id);
    if (body.active && row.draft_mode) throw new Refusal(400, "A playbook in draft mode cannot be activated.");
    Object.assign(row, known(body, "active playbook_trigger"));
    const isCancelling = body.active === false && body.cancel_runs === true;
    for (const run of isCancelling ? store.where("playbook_run", { playbook: row.id, status: "running" }) : [])
      Object.assign(run, { status: "failed", cancelled: store.now() });
    return { success: true, message: "Playbook updated" };
  },

  "POST custom_function"({ store, body }) {
    requireFields(body, "name scm_id");
    const repository = writable(store, body.scm_id);
    if (currentIn(store, repository, { kind: "custom_function", name: String(body.name) }))
      throw new Refusal(400, `A custom function named "${body.name}" already exists in this repository.`);
    return saved(
      store.add("custom_function", { ...functionChanges(store, body), ...placeIn(repository), name: body.name }),
    );
  },
  "POST custom_function/:id"({ store, id, body }) {
    const row = store.get("custom_function", id);
    writable(store, row.scm_id);
    if (String(row.python_version).startsWith("2")) throw new Refusal(400, "A Python 2 function cannot be edited.");
    const changes = functionChanges(store, body);
    // A draft lives beside the published function until it is published itself.
    const copies = store.where("custom_function", { name: row.name, scm_id: row.scm_id, disabled: false });
    const target =
      copies.find((copy) => copy.draft_mode === changes.draft_mode) ??
      store.add("custom_function", { ...row, id: undefined });
    Object.assign(target, known(row, FUNCTION_FIELDS), changes);
    store.importedJson.delete(target);
    for (const copy of changes.draft_mode ? [] : copies) if (copy !== target) store.remove("custom_function", copy);
    return saved(target);
  },
  "DELETE custom_function/:id": removal("custom_function"),

  "POST scm/:id"({ store, id, body }) {
    const repository = store.get("scm", id);
    requireFields(body, "pull");
    if (String(repository.uri).startsWith("file:"))
      throw new Refusal(500, "The repository has no remote to pull from.");
    return store.where("playbook", { scm: repository.id, disabled: false }).map(({ name }) => ["M", name]);
  },
};
