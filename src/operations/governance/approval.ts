import * as z from "zod";
import { Approvals, type Approver, holdLines } from "../../gate/approval/approvals.ts";
import { refuseToSign, signHold } from "../../gate/approval/sign.ts";
import { accountName } from "../../gate/caller.ts";
import type { Governance } from "../../gate/governance.ts";
import { type Context, defineOperation } from "../../gate/operation.ts";
import { InputError, RefusedError } from "../../platform/errors.ts";
import approvalTools from "./approval-tools.ts";
import { holdsTable, holdText, isWithinScope, shownHold, statusLine } from "./holds.ts";

const dir = z.string().optional().describe("The folder of held calls, if it is not the usual one.");
const one = z.object({ id: z.string().describe("The approval's id."), dir });
const EXAMPLE = "apr_5f0c2a9be1d3476a";
const AT_SHELL = { toolset: "governance", shellOnly: true } as const;

async function open({ gate }: Context, folder?: string) {
  const governance = await gate.governance();
  return { governance, approvals: folder === undefined ? governance.approvals : new Approvals(folder) };
}

/** The holder of SOARCTL_TOKEN if that is set, and else the account. */
function approverAtShell({ tokens }: Governance): Approver & { labels?: string[] } {
  if (!process.env.SOARCTL_TOKEN) return { person: accountName(), hasToken: false };
  const { principal, user, labels, tools } = tokens.authenticate(process.env.SOARCTL_TOKEN);
  if (principal !== "human" || !user || tools?.includes("soar_approve_action") === false)
    throw new RefusedError("SOARCTL_TOKEN must be a human token that may use soar_approve_action.");
  return { person: user, hasToken: true, labels };
}

const list = defineOperation({
  ...AT_SHELL,
  name: "approval_list",
  description: "List the calls that are held for approval.",
  effect: "read-files",
  input: z.object({
    all: z.boolean().optional().describe("Also those that were used, rejected or have expired."),
    dir,
  }),
  command: { words: "approval list", examples: ["", "--all"] },
  async run({ all, dir }, context) {
    const holds = (await open(context, dir)).approvals.list();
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
  run: async ({ id, dir }, context) => shownHold((await open(context, dir)).approvals.get(id)),
  text: holdText,
});

function signing(verb: "approve" | "reject", description: string) {
  return defineOperation({
    ...AT_SHELL,
    name: `approval_${verb}`,
    description,
    effect: "write-files",
    input: one,
    command: { words: `approval ${verb}`, positionals: ["id"], examples: [EXAMPLE] },
    async run({ id, dir }, context) {
      const { governance, approvals } = await open(context, dir);
      const approver = approverAtShell(governance);
      const hold = approvals.get(id);
      if (!isWithinScope(hold, approver.labels)) throw new RefusedError("The call is outside this token's labels.");
      if (verb === "approve") {
        refuseToSign(governance, hold, verb, approver);
        const answer = await context.askInPerson(holdLines(hold));
        if (answer === undefined)
          throw new RefusedError("Approving needs a person at a terminal. No flag stands in for one.");
        if (!answer) throw new InputError("Not approved. The call is still held.");
      }
      return shownHold(await signHold(governance, approvals.refresh(hold), verb, approver, approvals));
    },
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
