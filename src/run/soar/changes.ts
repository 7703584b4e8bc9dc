// The changes to a case that both the `phantom` API and the REST routes make, each with its line in the trace.
import type { JsonObject } from "../../platform/json.ts";
import type { PlaybookRun } from "./playbook-run.ts";
import type { Row } from "./records.ts";
import { dictOf, str, withoutNones } from "./values.ts";

export function elsewhere(run: PlaybookRun, container: Row): string {
  return container.id === run.start.containerId ? "" : ` on container ${container.id}`;
}

export function updateContainer(run: PlaybookRun, container: Row, given: JsonObject): void {
  const fields = { ...given };
  if (fields.custom_fields)
    fields.custom_fields = { ...dictOf(container.custom_fields), ...dictOf(fields.custom_fields) };
  for (const [field, value] of Object.entries(fields)) {
    const [before, after] = [container[field], value].map((one) => JSON.stringify(one ?? null));
    if (before !== after) run.changed(`${field}${elsewhere(run, container)}: ${before} → ${after}`);
  }
  const { fieldsSet } = run.instance.journal.unlisted;
  if (container.id === run.instance.records.containerId)
    fieldsSet.push(...Object.keys(fields).filter((field) => !fieldsSet.includes(field)));
  run.instance.records.containers.update(container, fields);
}

export function addContainer(run: PlaybookRun, fields: JsonObject): Row {
  const container = run.instance.records.addContainer(withoutNones(fields));
  run.changed(`created container ${container.id}, ${JSON.stringify(container.name)}`);
  return container;
}

export function addArtifact(run: PlaybookRun, container: Row, fields: JsonObject): Row {
  const artifact = run.instance.records.addArtifact(container, withoutNones(fields));
  run.changed(`added artifact ${artifact.id}${elsewhere(run, container)}: ${JSON.stringify(artifact.cef)}`);
  return artifact;
}

export function removeArtifact(run: PlaybookRun, artifact: Row): void {
  run.instance.records.artifacts.remove(artifact);
  run.changed(`deleted artifact ${artifact.id}`);
}

export function addNote(run: PlaybookRun, container: Row, fields: JsonObject): Row {
  const { title, content, note_type, note_format, task_id, artifact_id } = fields;
  const note = run.instance.records.notes.add({
    container: container.id,
    title: title ?? "",
    content: content ?? "",
    note_type: note_type ?? "general",
    note_format: note_format ?? "html",
    ...withoutNones({ task_id, artifact_id }),
  });
  run.changed(`added the note ${JSON.stringify(note.title)}${elsewhere(run, container)}: ${str(content)}`);
  return note;
}

export function addComment(run: PlaybookRun, container: Row, comment: unknown): Row {
  run.changed(`commented${elsewhere(run, container)}: ${str(comment)}`);
  return run.instance.records.comments.add({ container: container.id, comment: str(comment) });
}
