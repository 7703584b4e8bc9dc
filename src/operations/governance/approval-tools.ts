// Approving over MCP, for people who hold human tokens.
import * as z from "zod";
import { HOLD_STATUSES } from "../../gate/approval/approvals.ts";
import { holdForToken, holdsForToken, signWithToken } from "../../gate/approval/approver.ts";
import { defineOperation } from "../../gate/operation.ts";
import { holdText, shownHold, statusLine } from "./holds.ts";

const FOR_APPROVERS = { toolset: "governance", forApprovers: true, byDefault: true } as const;

/** For a chat bot or a dashboard that shows held calls to approvers. */
const HOLD = z.object({
  id: z.string(),
  status: z.enum(HOLD_STATUSES),
  tool: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  preview: z.array(z.string()),
  reasons: z.array(z.string()),
  needed: z.number(),
  approvers: z.array(z.string()),
  expires: z.string(),
});

const list = defineOperation({
  ...FOR_APPROVERS,
  name: "soar_list_approvals",
  description: "List the calls that wait for approval, each with all that it would do.",
  effect: "read",
  mode: "standard",
  untrusted: true,
  input: z.object({}),
  output: z.object({ approvals: z.array(HOLD) }),
  run: async (_input, context) => ({
    approvals: (await holdsForToken(context)).filter(({ status }) => status === "pending").map(shownHold),
  }),
  text: ({ approvals }) => approvals.map(holdText).join("\n\n") || "No call is waiting for approval.",
});

const approve = defineOperation({
  ...FOR_APPROVERS,
  name: "soar_approve_action",
  description:
    "Show, approve or reject someone else's held call, in your user's name. Show it to them first, and decide only on their explicit word.",
  effect: "write",
  destructive: true,
  untrusted: true,
  input: z.object({ approval_id: z.string(), decision: z.enum(["approve", "reject", "show"]).default("approve") }),
  output: HOLD.extend({ executed: z.string().optional() }),
  resolve: async ({ decision }) => ({ dryRun: decision === "show" }),
  async run({ approval_id, decision }, context) {
    if (decision === "show") return { ...shownHold(await holdForToken(approval_id, context)), executed: undefined };
    const { hold, executed } = await signWithToken(approval_id, decision, context);
    return { ...shownHold(hold), executed };
  },
  text: (hold, _style, { decision }) =>
    decision === "show" ? holdText(hold) : [statusLine(hold), hold.executed].filter(Boolean).join("\n"),
});

export default [list, approve];
