import * as z from "zod";
import type { Context } from "../../gate/operation.ts";
import { table } from "../../platform/terminal.ts";
import { count } from "../../platform/text.ts";
import { assertNamed, titleOf } from "../../soar/changes.ts";
import type { Row, SoarClient } from "../../soar/client.ts";
import {
  appending,
  changeList,
  findList,
  type ListChange,
  replacing,
  rowsOf,
  updating,
} from "../../soar/custom-lists.ts";
import { where } from "../../soar/filters.ts";
import { findToRead } from "../../soar/find.ts";
import { confirmName, query, reference, words } from "../soar-fields.ts";
import { plain } from "../soar-text.ts";
import { concealCells } from "./conceal.ts";
import { changer, lister, type Plan, reader } from "./define.ts";
import { deletionOf } from "./previews.ts";

const cell = z.union([z.string(), z.number(), z.null()]);
const row = z.array(cell).min(1).describe("The cells.");
const rows = z.array(z.array(cell)).describe("Each a list of cells.");

const list = lister({
  name: "soar_list_custom_lists",
  example: "custom-list list",
  description: "List the custom lists.",
  input: { query },
  show: "id name",
  list: (soar, { query }, size, page) => soar.page("decided_list", where({ name__icontains: query }), size, page),
});

const get = reader({
  name: "soar_get_custom_list",
  example: "custom-list get blocked_domains",
  description: "Read a custom list. Its rows are numbered from 0.",
  untrusted: true,
  input: { list_ref: reference },
  positionals: ["list_ref"],
  read: (soar, { list_ref }, context) => findToRead(soar, "decided_list", list_ref, context),
  text: (found, style) =>
    [
      style.bold(`${found.name} (id ${found.id}), ${count(rowsOf(found).length, "row")}`),
      ...table(rowsOf(found).map((cells, at) => [String(at), ...cells.map(plain)])),
    ].join("\n"),
});

const create = changer({
  name: "soar_create_custom_list",
  example: `custom-list create vip_hosts --rows '["fin-laptop-07", "finance"]'`,
  description: "Create a custom list.",
  effect: "write",
  input: { name: words, rows: rows.optional().describe("Its first rows, each a list of cells.") },
  positionals: ["name"],
  plan: async (soar, { name, rows: content = [] }) => ({
    preview: [`Create the custom list ${name}, with ${count(content.length, "row")}.`],
    async apply() {
      const id = await soar.create("decided_list", { name, content });
      return { id, message: `Created custom list ${id} (${name}).` };
    },
  }),
});

function edit(soar: SoarClient, found: Row, what: string, change: ListChange, context: Context): Plan {
  concealCells(found, change.expected, context);
  const title = titleOf("custom list", found);
  return {
    preview: [`In ${title}, set ${what}:`, ...change.expected.map((cells) => `  ${JSON.stringify(cells)}`)],
    async apply() {
      const stored = await changeList(soar, found, change);
      return {
        id: found.id,
        row_count: stored.length,
        message: `Set ${what} of ${title}. It has ${count(stored.length, "row")}.`,
      };
    },
  };
}

const append = changer({
  name: "soar_append_to_custom_list",
  example: "custom-list append blocked_domains evil.example phishing",
  description: "Add a row at the end of a custom list.",
  effect: "write",
  input: { list_ref: reference, row },
  positionals: ["list_ref", "row"],
  concealedFields: ["row"],
  async plan(soar, { list_ref, row }, context) {
    const found = await findList(soar, list_ref);
    return edit(soar, found, "the new last row", appending(found, row), context);
  },
});

const updateRow = changer({
  name: "soar_update_custom_list_row",
  example: "custom-list update-row blocked_domains 1 cdn-update.example malware",
  description: "Replace one row of a custom list.",
  effect: "write",
  input: { list_ref: reference, row_index: z.int().min(0).describe("From 0."), row },
  positionals: ["list_ref", "row_index", "row"],
  concealedFields: ["row"],
  async plan(soar, { list_ref, row_index, row }, context) {
    const found = await findList(soar, list_ref);
    return edit(soar, found, `row ${row_index}`, updating(found, row_index, row), context);
  },
});

const replace = changer({
  name: "soar_replace_custom_list",
  example: `custom-list replace allowed_scanners --rows '["198.51.100.9", "vpn"]'`,
  description: "Replace every row of a custom list.",
  effect: "write",
  destructive: true,
  input: { list_ref: reference, rows },
  positionals: ["list_ref"],
  concealedFields: ["rows"],
  async plan(soar, { list_ref, rows }, context) {
    const found = await findList(soar, list_ref);
    return edit(soar, found, `every row (there were ${rowsOf(found).length})`, replacing(rows), context);
  },
});

const remove = changer({
  name: "soar_delete_custom_list",
  example: "custom-list delete allowed_scanners --confirm-name allowed_scanners",
  description: "Delete a custom list for good.",
  effect: "act",
  destructive: true,
  input: { list_ref: reference, confirm_name: confirmName },
  positionals: ["list_ref"],
  async plan(soar, { list_ref, confirm_name }) {
    const found = await findList(soar, list_ref);
    assertNamed("custom list", found, confirm_name);
    return deletionOf(soar, "decided_list", "custom list", found, `, with its ${count(rowsOf(found).length, "row")}`);
  },
});

export const CUSTOM_LIST_TOOLS = [list, get, create, append, updateRow, replace, remove];
