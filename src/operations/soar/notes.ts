// What people write on a container: notes and comments.

import * as z from "zod";
import type { Style } from "../../platform/terminal.ts";
import { titleOf } from "../../soar/changes.ts";
import type { Fields, SoarClient } from "../../soar/client.ts";
import { PRETTY, where } from "../../soar/filters.ts";
import { readScoped } from "../../soar/scoped.ts";
import { containerId, words } from "../soar-fields.ts";
import { cellOf, indented } from "../soar-text.ts";
import { changer, lister, type Plan } from "./define.ts";
import { fieldLines } from "./previews.ts";

const PAGE_SIZE = 100;
const prose = z.string().regex(/\S/, "It must not be empty.");

/** Each text in full, under a line of its other fields. */
const inFull = (heading: string[], body: string) => (rows: Fields[], style: Style) =>
  rows.flatMap((row) => [
    style.bold(heading.map((field) => cellOf(row, field)).join("  ")),
    indented(cellOf(row, body)),
  ]);

const listNotes = lister({
  name: "soar_list_notes",
  example: "note list 1",
  description: "Read a container's notes, its tasks' too.",
  byDefault: true,
  untrusted: true,
  input: { container_id: containerId },
  positionals: ["container_id"],
  pageSize: PAGE_SIZE,
  show: inFull(["id", "create_time", "author", "title"], "content"),
  async list(soar, { container_id }, size, page) {
    await readScoped(soar, "container", container_id);
    return soar.page("note", { ...where({ container_id }), ...PRETTY }, size, page);
  },
});

const listComments = lister({
  name: "soar_list_comments",
  example: "comment list 1",
  description: "Read a container's comments.",
  byDefault: true,
  untrusted: true,
  input: { container_id: containerId },
  positionals: ["container_id"],
  pageSize: PAGE_SIZE,
  show: inFull(["id", "time", "user"], "comment"),
  async list(soar, { container_id }, size, page) {
    await readScoped(soar, "container", container_id);
    return soar.page(`container/${container_id}/comments`, PRETTY, size, page);
  },
});

async function addition(
  soar: SoarClient,
  noun: string,
  path: string,
  body: Fields & { container_id: number },
): Promise<Plan> {
  const container = await readScoped(soar, "container", body.container_id);
  return {
    preview: [`Add a ${noun} to ${titleOf("container", container)}:`, ...fieldLines(body)],
    async apply() {
      const made = await soar.create(path, body);
      return { id: made, message: `Added ${noun} ${made} to container ${container.id}.` };
    },
  };
}

const addNote = changer({
  name: "soar_add_note",
  example: 'note add 1 --title Verdict --content "The link is malicious."',
  description: "Add a note to a container.",
  effect: "write",
  byDefault: true,
  input: {
    container_id: containerId,
    title: words.describe("Its heading."),
    content: prose.describe("Its text."),
    note_format: z.enum(["markdown", "html"]).default("markdown").describe("Its markup."),
  },
  positionals: ["container_id"],
  plan: (soar, input) => addition(soar, "note", "note", { ...input, note_type: "general" }),
});

const addComment = changer({
  name: "soar_add_comment",
  example: 'comment add 1 "Blocked at the proxy."',
  description: "Add a comment to a container. SOAR cannot delete comments.",
  effect: "write",
  input: { container_id: containerId, comment: prose },
  positionals: ["container_id", "comment"],
  plan: (soar, input) => addition(soar, "comment", "container_comment", input),
});

export const NOTE_TOOLS = [listNotes, addNote, listComments, addComment];
