// Containers, and their artifacts, notes, comments, pins and workbooks.
import type { JsonObject } from "../../../platform/json.ts";
import {
  addArtifact,
  addComment,
  addContainer,
  addNote,
  elsewhere,
  removeArtifact,
  updateContainer,
} from "../changes.ts";
import type { PlaybookRun } from "../playbook-run.ts";
import type { Row } from "../records.ts";
import { withDatabaseTimes } from "../time.ts";
import { dictOf, isDict, isNone, listOf, str, textOf, withoutNones } from "../values.ts";
import { type Api, ok, onContainer, refused, takes } from "./call.ts";

function updating(parameters: string, fieldsOf: (args: JsonObject, container: Row, run: PlaybookRun) => JsonObject) {
  return onContainer(parameters, (container, args, run) => {
    updateContainer(run, container, fieldsOf(args, container, run));
    return ok();
  });
}

/** SOAR keeps these names in lower case, however they are given. */
function setting(field: string) {
  return onContainer(field, (container, args, run) => {
    const value = textOf(args[field]);
    if (value === undefined) return refused(run, `No ${field} was given.`);
    updateContainer(run, container, { [field]: value.toLowerCase() });
    return ok();
  });
}

const NOTE_TYPES = ["general", "artifact", "task"];

const tagsOf = (tags: unknown) => listOf(tags).map(str);

/** What `get_tasks` and `get_notes` yield. */
const yielded = (rows: Row[]) => rows.map((data) => ({ success: true, message: "Success", data }));

function pinFields({ message, data, pin_type, pin_style, name }: JsonObject): JsonObject {
  return withoutNones({ message, data, pin_type, pin_style, name });
}

function onPin(parameters: string, change: (pin: Row, args: JsonObject, run: PlaybookRun) => void) {
  return takes(`pin_id ${parameters}`, (args, run) => {
    const pin = run.instance.records.pins.get(args.pin_id);
    if (!pin) return refused(run, `There is no pin ${str(args.pin_id)}.`);
    change(pin, args, run);
    return ok();
  });
}

export const CONTAINERS: Api = {
  get_container: takes("container_id", (args, run) => {
    const container = run.instance.records.containers.get(args.container_id ?? args.container);
    return container && withDatabaseTimes(container);
  }),
  get_current_container_id_: takes("", (_args, run) => run.start.containerId),
  get_raw_data: onContainer("", ({ data }) => JSON.stringify(data)),
  create_container: takes("name label container_type template", ({ name, label, container_type }, run) =>
    textOf(name) && textOf(label)
      ? ok(addContainer(run, { name, label, container_type }).id)
      : refused(run, "A container needs a name and a label.", null),
  ),
  update: updating("update_dict", (args) => dictOf(args.update_dict ?? args.fields ?? args.data)),
  set_status: setting("status"),
  set_severity: setting("severity"),
  set_sensitivity: setting("sensitivity"),
  set_label: setting("label"),
  close: updating("", (_args, _container, run) => ({ status: "closed", close_time: run.instance.records.time })),
  promote: updating("template", ({ template }) => ({
    container_type: "case",
    ...withoutNones({ workflow_name: template }),
  })),
  set_owner: onContainer("user task_id role", (container, { user, task_id, role }, run) => {
    const owner = textOf(user) ?? null;
    const { tasks } = run.instance.records;
    const task = tasks.get(task_id);
    if (isNone(task_id)) updateContainer(run, container, { owner, owner_name: owner, role: textOf(role) ?? null });
    else if (!task) return refused(run, `There is no task ${str(task_id)}.`);
    else
      run.changed(
        `assigned the task ${JSON.stringify(tasks.update(task, { owner, role }).name)} to ${str(owner ?? role)}`,
      );
    return ok();
  }),
  add_tags: updating("tags", ({ tags }, container) => ({
    tags: [...new Set([...tagsOf(container.tags), ...tagsOf(tags)])],
  })),
  remove_tags: updating("tags", ({ tags }, container, run) => {
    const { tagsRemoved } = run.instance.journal.unlisted;
    tagsRemoved.push(...new Set(tagsOf(tags).filter((tag) => !tagsRemoved.includes(tag))));
    return { tags: tagsOf(container.tags).filter((tag) => !tagsOf(tags).includes(tag)) };
  }),
  get_tags: onContainer("", ({ tags }) => ok(tags), null),
  merge: takes("case container_id artifact_id", (args, run) => {
    const { containers, artifacts } = run.instance.records;
    const [target, source] = [containers.get(args.case), containers.get(args.container_id)];
    const merged = source ? artifacts.of(source.id) : listOf(artifacts.get(args.artifact_id));
    if (!target) return refused(run, `There is no case ${str(args.case)}.`);
    for (const artifact of merged) addArtifact(run, containers.get(target) as Row, dictOf(artifact));
    if (source) updateContainer(run, containers.get(source) as Row, { in_case: true });
    return ok();
  }),

  add_artifact: onContainer(
    "raw_data cef_data label name severity identifier artifact_type field_mapping run_automation",
    (container, args, run) => {
      if (!isDict(args.cef_data ?? {})) return refused(run, "cef_data must be a dict.", null);
      if (args.run_automation) run.instance.journal.unlisted.automations += 1;
      const { raw_data: data, cef_data: cef, identifier: source_data_identifier, label, name, severity } = args;
      const fields = { data, cef, label, name, severity, source_data_identifier };
      return ok(addArtifact(run, container, { ...fields, type: args.artifact_type, cef_types: args.field_mapping }).id);
    },
    null,
  ),
  delete_artifact: takes("artifact_id", ({ artifact_id }, run) => {
    const artifact = run.instance.records.artifacts.get(artifact_id);
    if (artifact) removeArtifact(run, artifact);
    return artifact !== undefined;
  }),

  comment: onContainer("comment", (container, { comment }, run) =>
    textOf(comment) === undefined ? refused(run, "The comment is empty.") : addComment(run, container, comment) && ok(),
  ),
  add_note: onContainer(
    "note_type note_format",
    (container, args, run) =>
      NOTE_TYPES.includes(str(args.note_type ?? "general"))
        ? ok(addNote(run, container, args).id)
        : refused(run, `A note's type is one of ${NOTE_TYPES.join(", ")}.`, null),
    null,
  ),
  _get_notes: onContainer("artifact_id task_id", ({ id }, args, run) =>
    yielded(
      run.instance.records.notes
        .of(id)
        .filter((note) => ["artifact_id", "task_id"].every((key) => isNone(args[key]) || note[key] === args[key])),
    ),
  ),

  pin: onContainer(
    "message data pin_type pin_style truncate name",
    (container, args, run) => {
      const { pins } = run.instance.records;
      const fields = { container: container.id, pin_type: "card", pin_style: "grey", ...pinFields(args) };
      const named = textOf(args.name) && pins.of(container.id).find(({ name }) => name === args.name);
      run.changed(
        `pinned${elsewhere(run, container)}: ${[args.message, args.data].flatMap((part) => textOf(part) ?? []).join(": ")}`,
      );
      return ok((named ? pins.update(named, fields) : pins.add(fields)).id);
    },
    null,
  ),
  update_pin: onPin("message data pin_type pin_style", (pin, args, run) => {
    run.changed(`changed pin ${pin.id}: ${str(run.instance.records.pins.update(pin, pinFields(args)).message)}`);
  }),
  delete_pin: onPin("", (pin, _args, run) => {
    run.instance.records.pins.remove(pin);
    run.changed(`deleted pin ${pin.id}`);
  }),

  add_workbook: updating("workbook_id", ({ workbook_id }, { workbooks }) => ({
    workbooks: [...listOf(workbooks), workbook_id],
  })),
  set_phase: updating("phase", ({ phase }) => ({
    current_phase_id: Number(phase) || 1,
    current_phase_name: str(phase),
  })),
  get_phase: onContainer("", (container) => ok(container.current_phase_id, container.current_phase_name), null, null),
  add_task: onContainer(
    "name owner role",
    (container, { name, owner, role }, run) => {
      run.changed(`added the task ${JSON.stringify(name)}${elsewhere(run, container)}`);
      return ok(run.instance.records.addTask(container.id, withoutNones({ name, owner, role })).id);
    },
    null,
  ),
  _get_tasks: onContainer("", ({ id }, _args, run) => yielded(run.instance.records.tasks.of(id))),
};
