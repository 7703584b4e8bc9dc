// Containers, artifacts, notes and comments.
import { randomUUID } from "node:crypto";
import type { Fields, Row } from "../../../soar/client.ts";
import { SCOPED_TYPES } from "../../../soar/scoped.ts";
import { childrenOf, known, type Routes, readable, removal, requireFields, saved } from "../route.ts";
import { Refusal, type Store } from "../store.ts";

export const CONTAINER_FIELDS =
  "name description severity sensitivity status tags custom_fields container_type data due_time end_time close_time kill_chain";
export const ARTIFACT_FIELDS =
  "name label type severity cef cef_types source_data_identifier description data end_time kill_chain tags";

function checked(store: Store, body: Fields): Fields {
  const names = (type: "container_status" | "severity") => store.rows(type).map(({ name }) => name);
  const choices = {
    status: names("container_status"),
    severity: names("severity"),
    sensitivity: ["white", "green", "amber", "red"],
  };
  for (const [field, allowed] of Object.entries<unknown[]>(choices)) {
    if (field in body && !allowed.includes(body[field])) throw new Refusal(400, `Invalid ${field} "${body[field]}".`);
  }
  return body;
}

function containerChanges(store: Store, body: Fields): Fields {
  const changes = known(checked(store, body), CONTAINER_FIELDS);
  if (body.owner_id && body.role_id) throw new Refusal(400, "Give either owner_id or role_id, not both.");
  if (body.role_id) Object.assign(changes, { role: store.get("role", body.role_id).id, owner: null, owner_name: null });
  else if (body.owner_id) {
    const owner = store.find("ph_user", body.owner_id);
    if (!owner) throw new Refusal(400, `Invalid owner_id "${body.owner_id}".`);
    Object.assign(changes, { owner: owner.id, owner_name: owner.username, role: null });
  } else if ("owner_id" in body) Object.assign(changes, { owner: null, owner_name: null });
  if (body.template) changes.workflow_name = store.get("workbook_template", body.template).name;
  return { ...changes, container_update_time: store.now() };
}

export function addArtifact(store: Store, container: Row, body: Fields): Row {
  const identifier = body.source_data_identifier ?? randomUUID();
  const [twin] = store.where("artifact", { container: container.id, source_data_identifier: identifier });
  if (twin && store.habits.refusesDuplicateArtifacts)
    throw new Refusal(400, "artifact already exists", { existing_artifact_id: twin.id });
  const fields = known(checked(store, body), ARTIFACT_FIELDS);
  return storeArtifact(store, container, { ...fields, source_data_identifier: identifier });
}

export function storeArtifact(store: Store, container: Row, fields: Fields): Row {
  container.artifact_count = Number(container.artifact_count) + 1;
  return store.add("artifact", { ...fields, container: container.id });
}

export const CASE_ROUTES: Routes = {
  ...readable("container"),
  ...readable("artifact"),
  ...readable("note"),
  ...readable("container_comment"),
  "GET container/:id/artifacts": childrenOf("container", "artifact"),
  "GET container/:id/notes": childrenOf("container", "note"),
  "GET container/:id/comments": childrenOf("container", "container_comment"),
  "GET container/:id/actions": childrenOf("container", "action_run"),
  "GET container/:id/playbook_runs": childrenOf("container", "playbook_run"),
  "GET container_options": ({ store }) => ({
    label: store.labels,
    tags: [...new Set(store.rows("container").flatMap(({ tags }) => tags))],
  }),

  "POST container"({ store, body }) {
    requireFields(body, "name label");
    if (!store.labels.includes(String(body.label)))
      throw new Refusal(400, `Label "${body.label}" is not a known label.`);
    const identifier = body.source_data_identifier ?? randomUUID();
    const [twin] = store.where("container", { source_data_identifier: identifier });
    if (twin) throw new Refusal(400, "duplicate container found", { existing_container_id: twin.id });
    const container = store.add("container", {
      ...containerChanges(store, body),
      label: body.label,
      source_data_identifier: identifier,
    });
    const artifacts = Array.isArray(body.artifacts) ? body.artifacts : [];
    return {
      ...saved(container),
      new_artifact_ids: artifacts.map((fields) => addArtifact(store, container, fields).id),
    };
  },
  "POST container/:id": ({ store, id, body }) =>
    saved(Object.assign(store.get("container", id), containerChanges(store, body))),
  // SOAR reports success here, and stores nothing.
  "POST container/:id/comments": ({ store, id }) => saved(store.get("container", id)),
  "DELETE container/:id"({ store, id, user }) {
    const container = store.get("container", id);
    if (!(user.roles as number[]).includes(store.named("role", "Administrator").id))
      throw new Refusal(403, "You do not have permission to delete containers.");
    for (const type of SCOPED_TYPES)
      for (const row of store.where(type, { container: container.id })) store.remove(type, row);
    store.remove("container", container);
    return saved(container);
  },

  "POST artifact"({ store, body }) {
    requireFields(body, "container_id");
    return saved(addArtifact(store, store.get("container", body.container_id), body));
  },
  "POST artifact/:id": ({ store, id, body }) =>
    saved(
      Object.assign(store.get("artifact", id), known(checked(store, body), ARTIFACT_FIELDS), {
        update_time: store.now(),
      }),
    ),
  "DELETE artifact/:id"({ store, id }) {
    const artifact = store.get("artifact", id);
    const container = store.get("container", artifact.container);
    container.artifact_count = Number(container.artifact_count) - 1;
    store.remove("artifact", artifact);
    return { success: true, id };
  },

  "POST note"({ store, body, user }) {
    requireFields(body, "container_id title content note_type");
    const container = store.get("container", body.container_id).id;
    return saved(
      store.add("note", { ...known(body, "title content note_type note_format"), container, author: user.id }),
    );
  },
  "DELETE note/:id": removal("note"),
  "POST container_comment"({ store, body, user }) {
    requireFields(body, "container_id comment");
    const container = store.get("container", body.container_id).id;
    return saved(store.add("container_comment", { comment: body.comment, container, user: user.id }));
  },
};
