// What a playbook saves: run data, objects that outlast the run, and files in the vault.
import type { JsonObject } from "../../../platform/json.ts";
import type { PlaybookRun } from "../playbook-run.ts";
import { jsonOrText } from "../python-json.ts";
import { guidOf } from "../records.ts";
import { PythonError } from "../stops.ts";
import { isNone, str, textOf } from "../values.ts";
import { type Api, ok, onContainer, refused, takes } from "./call.ts";

/** The keys that generated code writes for its own sake. */
const BOOKKEEPING = /_called$|__inputs:/;

function save({ key, value }: JsonObject, run: PlaybookRun): string {
  const name = textOf(key) ?? guidOf(`data ${run.instance.nextId("data")}`);
  run.runData.set(name, value);
  if (!BOOKKEEPING.test(name))
    run.note({ event: "save", key: name, value: typeof value === "string" ? jsonOrText(value) : value });
  return name;
}

const load = takes("key", ({ key }, run) => {
  if (isNone(key)) return JSON.stringify(Object.fromEntries(run.runData));
  const value = run.runData.get(str(key)) ?? "";
  const isOutput = !BOOKKEEPING.test(str(key)) && str(key).includes(":");
  if (isOutput && !run.runData.has(str(key))) run.note({ event: "warning", text: `Nothing has saved ${str(key)}.` });
  return value;
});

function contextOf({ container_id, playbook_name, repo_name }: JsonObject): string {
  return [container_id, playbook_name, repo_name].map(textOf).join("|");
}

function objectsAt(args: JsonObject, run: PlaybookRun) {
  return run.instance.records.objects.filter(({ key, context }) => key === args.key && context === contextOf(args));
}

function clearObject(args: JsonObject, run: PlaybookRun): void {
  const { objects } = run.instance.records;
  for (const object of objectsAt(args, run)) objects.splice(objects.indexOf(object), 1);
}

function filesFor({ vault_id, file_name, container_id }: JsonObject, run: PlaybookRun) {
  const wanted = Object.entries({ vault_id, name: file_name, container_id }).filter(([, value]) => !isNone(value));
  return run.instance.records.vault
    .all()
    .filter((file) => wanted.every(([key, value]) => str(file[key]) === str(value)));
}

export const STORAGE: Api = {
  save_run_data: takes("value key auto", save),
  save_block_result: takes("key value", save),
  get_run_data: load,
  get_block_result: load,

  save_data: takes("value key", ({ value, key }, { instance }) => {
    const name = textOf(key) ?? guidOf(`data ${instance.nextId("data")}`);
    instance.records.data.set(name, value);
    return name;
  }),
  get_data: takes("key clear_data", ({ key, clear_data }, { instance: { records } }) => {
    const value = records.data.get(str(key));
    if (clear_data !== false) records.data.delete(str(key));
    return value;
  }),
  clear_data: takes("key", ({ key }, run) => void run.instance.records.data.delete(str(key))),

  save_object: takes("key value auto_delete container_id playbook_name repo_name", (args, run) => {
    if (args.auto_delete === true && isNone(args.container_id))
      throw new PythonError("ValueError", "auto_delete needs a container_id");
    clearObject(args, run);
    run.instance.records.objects.push({ key: str(args.key), context: contextOf(args), value: args.value });
    run.note({ event: "save", key: str(args.key), value: args.value });
  }),
  get_object: takes("key clear_data container_id playbook_name repo_name", (args, run) => {
    const found = objectsAt(args, run).map(({ key, value }) => ({ key, value }));
    if (args.clear_data) clearObject(args, run);
    return found;
  }),
  clear_object: takes("key container_id playbook_name repo_name", clearObject),

  // The shim has read the file.
  _vault_add: onContainer(
    "file_name metadata content",
    (container, { file_name, metadata, content }, run) => {
      if (isNone(content)) return refused(run, `There is no file to add as ${str(file_name)}.`, null);
      run.changed(`added ${str(file_name)} to the vault`);
      return ok(
        run.instance.addFile(container.id, str(file_name), Buffer.from(str(content), "hex"), metadata).vault_id,
      );
    },
    null,
  ),
  vault_info: takes("vault_id file_name container_id", (args, run) => {
    const files = filesFor(args, run);
    return files.length > 0 ? ok(files) : refused(run, "The vault has no such file.", []);
  }),
  vault_delete: takes("vault_id file_name container_id remove_all", (args, run) => {
    const files = [args.vault_id, args.file_name].every(isNone) ? [] : filesFor(args, run);
    for (const file of files) {
      run.instance.records.vault.remove(file);
      run.changed(`deleted ${str(file.name)} from the vault`);
    }
    return { success: files.length > 0, message: "", deleted_files: files.map(({ name }) => name) };
  }),
};
