// Each save of a playbook makes a new id.
import * as z from "zod";
import { type Context, defineOperation } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import { table } from "../../platform/terminal.ts";
import { connectSoar } from "../../soar/client.ts";
import { findOne } from "../../soar/find.ts";
import { historyOf } from "../../soar/revisions.ts";
import { reference } from "../soar-fields.ts";
import { playbook_id } from "./playbook-id.ts";

async function revisionsOf(wanted: string | number, context: Context) {
  const soar = await connectSoar(context);
  const row = await findOne(soar, "playbook", wanted);
  const { revisions, currentId: current_id } = await historyOf(soar, row);
  return { row, revisions, name: String(row.name), repository: String(row._pretty_scm ?? row.scm), current_id };
}

const resolveCurrent = defineOperation({
  name: "soar_resolve_playbook_current_id",
  description: "Give the id of a playbook's current revision, from any of its ids or its name.",
  toolset: "graph",
  effect: "read",
  input: z.object({ playbook_id }),
  command: { words: "soar playbook current", positionals: ["playbook_id"], examples: ["4"] },
  async run({ playbook_id }, context) {
    const { row, name, repository, current_id } = await revisionsOf(playbook_id, context);
    return { id: row.id, name, repository, current_id, is_current: current_id === row.id };
  },
  text: ({ id, name, repository, current_id, is_current }) =>
    `${repository}/${name}: ${is_current ? `${id} is current` : `${id} is old, and ${current_id ?? "none"} is current`}`,
});

const listVersions = defineOperation({
  name: "soar_list_playbook_versions",
  description: "List the revisions of a playbook that SOAR keeps, oldest first.",
  toolset: "graph",
  effect: "read",
  input: z.object({
    playbook: reference.optional().describe("Its name, repo/name or any of its ids."),
    playbook_id: reference.optional().describe("The same."),
  }),
  command: { words: "soar playbook versions", positionals: ["playbook"], examples: ["local/Phishing_Triage"] },
  async run({ playbook, playbook_id }, context) {
    const wanted = playbook_id ?? playbook;
    if (wanted === undefined) throw new InputError("Name the playbook, or give one of its ids.");
    const { revisions, name, repository, current_id } = await revisionsOf(wanted, context);
    const versions = revisions.map(({ id, version, create_time }) => ({
      id,
      version,
      create_time,
      is_current: id === current_id,
    }));
    return { name, repository, current_id, versions };
  },
  text: ({ name, repository, versions }, style) =>
    [
      style.bold(`${repository}/${name}`),
      ...table([
        ["id", "version", "saved", ""],
        ...versions.map((one) =>
          [one.id, one.version ?? "", one.create_time ?? "", one.is_current ? "current" : ""].map(String),
        ),
      ]),
    ].join("\n"),
});

export default [resolveCurrent, listVersions];
