// The writing tools whose work can be undone: all on one new container and one new custom list, both then deleted.
import { randomUUID } from "node:crypto";
import * as z from "zod";
import { naming, number, type Probe, row } from "./probe.ts";

const done = row({});
const one = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.object({ count: z.literal(1), data: z.tuple([z.object(shape)]) });

/** Gives what could not be deleted. */
export async function probeWrites(probe: Probe, label: string, namePrefix: string): Promise<string[]> {
  const name = `${namePrefix}contract_check_${randomUUID().slice(0, 8)}`;
  const [isContainerGone, isListGone] = [await onContainer(probe, name, label), await onList(probe, name)];
  return [...(isContainerGone ? [] : [`the container ${name}`]), ...(isListGone ? [] : [`the custom list ${name}`])];
}

/** A creation that timed out may still have happened, so what is to be deleted is looked up by its name. */
async function remove(
  probe: Probe,
  listTool: string,
  deleteTool: string,
  field: string,
  name: string,
): Promise<boolean> {
  const found = await probe(listTool, { query: name }, z.object({ data: z.array(done) }));
  const [record] = found?.data ?? [];
  const deleted = await probe(deleteTool, record && { [field]: record.id, confirm_name: name }, done);
  return found !== undefined && (!record || deleted !== undefined);
}

async function onContainer(probe: Probe, name: string, label: string): Promise<boolean> {
  const container = await probe("soar_create_container", { name, label }, done);
  const within = (more?: object) => container && { container_id: container.id, ...more };
  await probe(
    "soar_update_container",
    within({ description: "Safe to delete.", status: "open", tags: ["soarctl"] }),
    done,
  );
  await probe("soar_add_comment", within({ comment: name }), done);
  await probe("soar_list_comments", within(), one({ comment: z.literal(name) }));
  const note = await probe("soar_add_note", within({ title: name, content: "<b>Kept</b> as it is." }), done);
  await probe("soar_list_notes", within(), one({ content: z.literal("<b>Kept</b> as it is.") }));
  await probe(
    "soar_rest_delete",
    note && { path: `note/${note.id}` },
    z.object({ answer: z.object({ success: z.literal(true) }) }),
  );
  const post = container && { path: `container/${container.id}`, payload: { sensitivity: "green" } };
  await probe("soar_rest_post", post, z.object({ answer: z.object({ success: z.literal(true) }) }));
  await probe("soar_get_container", within(), z.object({ sensitivity: z.literal("green"), note_count: z.literal(0) }));

  const artifact = naming(
    "artifact_id",
    await probe("soar_add_artifact", within({ name, cef: { sourceAddress: "192.0.2.1" } }), done),
  );
  await probe("soar_update_artifact", artifact && { ...artifact, cef: { message: name } }, done);
  await probe(
    "soar_list_artifacts",
    within(),
    one({ cef: z.object({ sourceAddress: z.literal("192.0.2.1"), message: z.literal(name) }) }),
  );
  await probe("soar_delete_artifact", artifact, done);
  return remove(probe, "soar_list_containers", "soar_delete_container", "container_id", name);
}

async function onList(probe: Probe, name: string): Promise<boolean> {
  const list = await probe("soar_create_custom_list", { name, rows: [["a", "1"]] }, z.object({ id: number }));
  const edit = (tool: string, more: object, rows: number) =>
    probe(tool, list && { list_ref: name, ...more }, z.object({ row_count: z.literal(rows) }));
  await edit("soar_append_to_custom_list", { row: ["b", "2"] }, 2);
  await edit("soar_update_custom_list_row", { row_index: 0, row: ["c", "3"] }, 2);
  await edit("soar_replace_custom_list", { rows: [["d", "4"]] }, 1);
  return remove(probe, "soar_list_custom_lists", "soar_delete_custom_list", "list_ref", name);
}
