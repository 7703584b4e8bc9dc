// Approving over MCP, for people who hold human tokens.
import * as z from "zod";
import { type Hold, unknownApproval } from "../../gate/approval/approvals.ts";
import { signHold } from "../../gate/approval/sign.ts";
import { Gate } from "../../gate/gate.ts";
import { type Context, defineOperation } from "../../gate/operation.ts";
import { PLAIN } from "../../platform/terminal.ts";
import { holdText, isWithinScope, shownHold, statusLine } from "./holds.ts";

const FOR_APPROVERS = { toolset: "governance", forApprovers: true, byDefault: true } as const;

/** The folder may also hold the calls of other servers and of people's own assistants, which are not for these tokens. */
async function heldHere({ gate }: Context): Promise<Hold[]> {
  const { approvals, host, config } = await gate.governance();
  const destination = await host?.destination(config);
  return approvals.list().filter((hold) => hold.destination === destination && isWithinScope(hold, gate.caller.labels));
}

const list = defineOperation({
  ...FOR_APPROVERS,
  name: "soar_list_approvals",
  description: "List the calls that wait for approval, each with all that it would do.",
  effect: "read",
  mode: "standard",
  untrusted: true,
  input: z.object({}),
  run: async (_input, context) => ({
    approvals: (await heldHere(context)).filter(({ status }) => status === "pending").map(shownHold),
  }),
  text: ({ approvals }) => approvals.map(holdText).join("\n\n") || "No call is waiting for approval.",
});

const approve = defineOperation({
  ...FOR_APPROVERS,
  name: "soar_approve_action",
  description:
    "Approve or reject someone else's held call, in your user's name. Show it to them first, and call this only on their explicit word.",
  effect: "write",
  destructive: true,
  input: z.object({ approval_id: z.string(), decision: z.enum(["approve", "reject"]).default("approve") }),
  async run({ approval_id, decision }, context) {
    const { gate } = context;
    const held = (await heldHere(context)).find(({ id }) => id === approval_id);
    if (!held || !gate.caller.person) throw unknownApproval();
    const hold = await signHold(await gate.governance(), held, decision, {
      person: gate.caller.person,
      hasToken: true,
    });
    const executed = hold.status === "approved" ? await execute(hold, context) : undefined;
    return { ...shownHold(executed === undefined ? hold : { ...hold, status: "used" }), executed };
  },
  text: (hold) => [statusLine(hold), hold.executed].filter(Boolean).join("\n"),
});

/** Under a Policy Manager the last approval makes the call: with the requester's rights, and the approver's credential. */
async function execute({ id, remote, requester, tool }: Hold, context: Context): Promise<string | undefined> {
  const { permissions, caller, governance } = context.gate;
  if (!remote || !requester.principal) return undefined;
  const { tokens, host } = await governance();
  const operation = (await host?.operations())?.find(({ name }) => name === tool);
  if (!operation) return undefined;
  const gate = new Gate(
    permissions,
    { ...tokens.callerOf(tokens.active(requester.id)), credential: caller.credential },
    governance,
  );
  return (await gate.call(operation, { ...remote.call, approval_id: id }, context)).text(PLAIN);
}

export default [list, approve];
