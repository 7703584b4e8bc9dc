// The two ways in which a person decides a held call: at a shell, or over MCP with a human token.
import { InputError, RefusedError } from "../../platform/errors.ts";
import { PLAIN } from "../../platform/terminal.ts";
import { accountName } from "../caller.ts";
import { Gate } from "../gate.ts";
import type { Governance } from "../governance.ts";
import type { Context } from "../operation.ts";
import { type Approvals, type Approver, type Hold, holdLines, unknownApproval } from "./approvals.ts";
import { refuseToSign, signHold, type Verb } from "./sign.ts";

export async function signAtShell(id: string, verb: Verb, approvals: Approvals, context: Context): Promise<Hold> {
  const governance = await context.gate.governance();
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
  return signHold(governance, approvals.refresh(hold), verb, approver, approvals);
}

/** `executed` is the held call's answer, if this approval made it run. */
export async function signWithToken(
  id: string,
  verb: Verb,
  context: Context,
): Promise<{ hold: Hold; executed?: string }> {
  const { person, id: token } = context.gate.caller;
  const held = await holdForToken(id, context);
  if (!person) throw unknownApproval();
  const hold = await signHold(await context.gate.governance(), held, verb, { person, token });
  const executed = hold.status === "approved" ? await execute(hold, context) : undefined;
  return { hold: executed === undefined ? hold : { ...hold, status: "used" }, executed };
}

export async function holdForToken(id: string, context: Context): Promise<Hold> {
  const held = (await holdsForToken(context)).find((hold) => hold.id === id);
  if (!held) throw unknownApproval();
  return held;
}

/** The folder may also hold the calls of other servers and of people's own assistants, which are not for these tokens. */
export async function holdsForToken({ gate }: Context): Promise<Hold[]> {
  const { approvals, host, config } = await gate.governance();
  const destination = await host?.destination(config);
  return approvals.list().filter((hold) => hold.destination === destination && isWithinScope(hold, gate.caller.labels));
}

/** The holder of SOARCTL_TOKEN if that is set, and else the account. */
function approverAtShell({ tokens }: Governance): Approver & { labels?: string[] } {
  if (!process.env.SOARCTL_TOKEN) return { person: accountName() };
  const { id, principal, user, labels, tools } = tokens.authenticate(process.env.SOARCTL_TOKEN);
  if (principal !== "human" || !user || tools?.includes("soar_approve_action") === false)
    throw new RefusedError("SOARCTL_TOKEN must be a human token that may use soar_approve_action.");
  return { person: user, token: id, labels };
}

/** An approver who is limited to some labels sees and decides only calls that stay within them. */
function isWithinScope(hold: Hold, labels: string[] | undefined): boolean {
  return labels === undefined || hold.labels?.every((label) => labels.includes(label)) === true;
}

/** Under a Policy Manager the last approval makes the call: with the requester's rights, and the approver's credential. */
async function execute({ id, remote, requester, tool }: Hold, context: Context): Promise<string | undefined> {
  const { permissions, caller, governance, operations } = context.gate;
  const operation = (await operations()).find(({ name }) => name === tool);
  if (!remote || !requester.principal || !operation) return undefined;
  const { tokens } = await governance();
  const requesting = { ...tokens.callerOf(tokens.active(requester.id)), credential: caller.credential };
  const gate = new Gate(permissions, requesting, governance, operations);
  return (await gate.call(operation, { ...remote.call, approval_id: id }, context)).text(PLAIN);
}
