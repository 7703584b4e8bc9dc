import * as z from "zod";
import { Approvals } from "../../gate/approval/approvals.ts";
import { signAtShell } from "../../gate/approval/approver.ts";
import type { Verb } from "../../gate/approval/sign.ts";
import { placesOfGuards } from "../../gate/guards.ts";
import { type Context, defineOperation } from "../../gate/operation.ts";
import approvalTools from "./approval-tools.ts";
import { holdsTable, holdText, shownHold, statusLine } from "./holds.ts";

const dir = z
  .string()
  .optional()
  .describe("The folder of held calls. By default, the usual one and those of your guards.");
const one = z.object({ id: z.string().describe("The approval's id."), dir });
const EXAMPLE = "apr_5f0c2a9be1d3476a";
const AT_SHELL = { toolset: "governance", shellOnly: true } as const;

/** The given folder, or else the usual one and those of the guards. */
async function storesIn(folder: string | undefined, { gate }: Context): Promise<[Approvals, ...Approvals[]]> {
  const { approvals, settings } = await gate.governance();
  if (folder !== undefined) return [new Approvals(folder)];
  return [approvals, ...placesOfGuards("approvals_dir", settings).map((place) => new Approvals(place))];
}

async function storeOf(id: string, folder: string | undefined, context: Context): Promise<Approvals> {
  const stores = await storesIn(folder, context);
  return stores.find((store) => store.has(id)) ?? stores[0];
}

const list = defineOperation({
  ...AT_SHELL,
  name: "approval_list",
  description: "List the calls that are held for approval, by a server or by a guard.",
  effect: "read-files",
  input: z.object({
    all: z.boolean().optional().describe("Also those that were used, rejected or have expired."),
    dir,
  }),
  command: { words: "approval list", examples: ["", "--all"] },
  async run({ all, dir }, context) {
    const holds = (await storesIn(dir, context))
      .flatMap((store) => store.list())
      .sort((a, b) => b.created.localeCompare(a.created));
    return {
      approvals: holds.filter(({ status }) => all || status === "pending" || status === "approved").map(shownHold),
    };
  },
  text: ({ approvals }) => holdsTable(approvals),
});

const show = defineOperation({
  ...AT_SHELL,
  name: "approval_show",
  description: "Show all that a held call would do.",
  effect: "read-files",
  input: one,
  command: { words: "approval show", positionals: ["id"], examples: [EXAMPLE] },
  run: async ({ id, dir }, context) => shownHold((await storeOf(id, dir, context)).get(id)),
  text: holdText,
});

function signing(verb: Verb, description: string) {
  return defineOperation({
    ...AT_SHELL,
    name: `approval_${verb}`,
    description,
    effect: "write-files",
    input: one,
    command: { words: `approval ${verb}`, positionals: ["id"], examples: [EXAMPLE] },
    run: async ({ id, dir }, context) =>
      shownHold(await signAtShell(id, verb, await storeOf(id, dir, context), context)),
    text: statusLine,
  });
}

export default [
  list,
  show,
  signing(
    "approve",
    "Approve a held call, at a terminal. It is shown first, and runs once, when its requester repeats it.",
  ),
  signing("reject", "Reject a held call."),
  ...approvalTools,
];
