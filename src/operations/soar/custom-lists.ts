import * as z from "zod";
import { InputError } from "../../platform/errors.ts";
import { table } from "../../platform/terminal.ts";
import { count } from "../../platform/text.ts";
import type { Fields, Row, SoarClient } from "../../soar/client.ts";
import { where } from "../../soar/filters.ts";
import { findOne } from "../../soar/find.ts";
import { confirmName, query, reference, words } from "../soar-fields.ts";
import { plain } from "../soar-text.ts";
import { assertApplied, assertNamed, deletionOf, titleOf } from "./changes.ts";
import { changer, lister, type Plan, reader } from "./define.ts";

const cell = z.union([z.string(), z.number(), z.null()]);
const row = z.array(cell).min(1).describe("The cells.");
const rows = z.array(z.array(cell)).describe("Each a list of cells.");

const rowsOf = ({ content }: Fields): unknown[][] => (Array.isArray(content) ? content : []);
const findList = (soar: SoarClient, listReference: string | number) => findOne(soar, "decided_list", listReference);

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
  read: (soar, { list_ref }) => findList(soar, list_ref),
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

/** `changed` picks, from the rows as they are read back, those that should equal `expected`. */
function edit(
  soar: SoarClient,
  found: Row,
  what: string,
  body: Fields,
  expected: unknown[][],
  changed: (stored: unknown[][]) => unknown[][],
): Plan {
  const title = titleOf("custom list", found);
  return {
    preview: [`In ${title}, set ${what}:`, ...expected.map((cells) => `  ${JSON.stringify(cells)}`)],
    async apply() {
      await soar.post(`decided_list/${found.id}`, body);
      const stored = rowsOf(await findList(soar, found.id));
      assertApplied(title, { rows: changed(stored).map(unpadded) }, { rows: expected.map(unpadded) });
      return {
        id: found.id,
        row_count: stored.length,
        message: `Set ${what} of ${title}. It has ${count(stored.length, "row")}.`,
      };
    },
  };
}

/** SOAR may fill a short row with nulls. */
function unpadded(cells: unknown[]): string[] {
  const texts = cells.map(plain);
  return texts.slice(0, texts.findLastIndex(Boolean) + 1);
}

const append = changer({
  name: "soar_append_to_custom_list",
  example: "custom-list append blocked_domains evil.example phishing",
  description: "Add a row at the end of a custom list.",
  effect: "write",
  input: { list_ref: reference, row },
  positionals: ["list_ref", "row"],
  async plan(soar, { list_ref, row }) {
    const found = await findList(soar, list_ref);
    // A playbook may be appending at the same time.
    const isOurs = (cells: unknown[]) => String(unpadded(cells)) === String(unpadded(row));
    const added = (stored: unknown[][]) => stored.slice(rowsOf(found).length).filter(isOurs).slice(0, 1);
    return edit(soar, found, "the new last row", { append_rows: [row] }, [row], added);
  },
});

const updateRow = changer({
  name: "soar_update_custom_list_row",
  example: "custom-list update-row blocked_domains 1 cdn-update.example malware",
  description: "Replace one row of a custom list.",
  effect: "write",
  input: { list_ref: reference, row_index: z.int().min(0).describe("From 0."), row },
  positionals: ["list_ref", "row_index", "row"],
  async plan(soar, { list_ref, row_index, row }) {
    const found = await findList(soar, list_ref);
    const { length } = rowsOf(found);
    if (row_index >= length)
      throw new InputError(`${found.name} has no row ${row_index}: it has ${count(length, "row")}, numbered from 0.`);
    const body = { update_rows: { [row_index]: row } };
    return edit(soar, found, `row ${row_index}`, body, [row], (stored) => stored.slice(row_index, row_index + 1));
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
  async plan(soar, { list_ref, rows }) {
    const found = await findList(soar, list_ref);
    return edit(
      soar,
      found,
      `every row (there were ${rowsOf(found).length})`,
      { content: rows },
      rows,
      (stored) => stored,
    );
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
