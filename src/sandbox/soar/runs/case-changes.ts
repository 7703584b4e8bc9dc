// Makes a run's changes in the stand-in. Only what the run changed is written, so what others did meanwhile stays.
import { isDeepStrictEqual } from "node:util";
import type { RunResult } from "../../../run/result.ts";
import type { Scenario } from "../../../run/scenario.ts";
import type { Fields, Row } from "../../../soar/client.ts";
import { known } from "../route.ts";
import { ARTIFACT_FIELDS, CONTAINER_FIELDS, storeArtifact } from "../routes/cases.ts";
import type { Store } from "../store.ts";

const CHANGEABLE = `${CONTAINER_FIELDS} label owner_name in_case workflow_name`;

function changedIn(before: Fields, after: Fields, fields: string): Fields {
  const entries = Object.entries(known(after, fields));
  return Object.fromEntries(entries.filter(([field, value]) => !isDeepStrictEqual(value, before[field])));
}

/** Gives the stand-in's id for the simulation's id of each container. */
export function changeCases(store: Store, run: Row, given: Scenario, result: RunResult): Map<number, number> {
  const { history } = result;
  if (!history) return new Map();
  const container = store.get("container", run.container);
  const changes = changedIn(given.container ?? {}, result.container, CHANGEABLE);
  if ("owner_name" in changes) changes.owner = store.where("ph_user", { username: changes.owner_name })[0]?.id ?? null;
  if (Object.keys(changes).length > 0) Object.assign(container, changes, { container_update_time: store.now() });

  const ids = new Map([[container.id, container.id]]);
  for (const made of result.created)
    ids.set(Number(made.id), store.add("container", known(made, `${CHANGEABLE} source_data_identifier`)).id);
  const home = (row: Fields) => store.get("container", ids.get(Number(row.container)));

  const before = new Map(given.artifacts?.map((artifact): [unknown, Fields] => [artifact.id, artifact]));
  for (const artifact of history.artifacts) {
    const old = before.get(artifact.id);
    before.delete(artifact.id);
    if (old) Object.assign(store.find("artifact", artifact.id) ?? {}, changedIn(old, artifact, ARTIFACT_FIELDS));
    else storeArtifact(store, home(artifact), { ...known(artifact, ARTIFACT_FIELDS), playbook_run: run.id });
  }
  for (const id of before.keys()) store.remove("artifact", { id: Number(id) });
  container.artifact_count = store.where("artifact", { container: container.id }).length;

  for (const note of history.notes)
    store.add("note", {
      ...known(note, "title content note_type note_format"),
      container: home(note).id,
      author: run.effective_user,
    });
  for (const comment of history.comments)
    store.add("container_comment", { comment: comment.comment, container: home(comment).id, user: run.effective_user });
  changeLists(store, given.lists ?? {}, result.lists);
  return ids;
}

function changeLists(store: Store, before: Fields, after: Fields): void {
  for (const name of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const content = Object.hasOwn(after, name) ? after[name] : undefined;
    // The simulation keeps every cell as text.
    if (content && Object.hasOwn(before, name) && asText(content) === asText(before[name])) continue;
    const [list] = store.where("decided_list", { name });
    if (list && content) list.content = content;
    else if (list) store.remove("decided_list", list);
    else if (content) store.add("decided_list", { name, content });
  }
}

function asText(rows: unknown): string {
  return JSON.stringify(rows, (_key, cell) => (typeof cell === "number" ? String(cell) : cell));
}
