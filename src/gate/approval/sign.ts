// A person's yes or no to a held call, by whichever way it arrives.
import { RefusedError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import type { Governance } from "../governance.ts";
import { type Approver, closedApproval, type Hold, isSamePerson, lacksSignatures, referenceOf } from "./approvals.ts";

export type Verb = "approve" | "reject";

export async function signHold(
  governance: Governance,
  hold: Hold,
  verb: Verb,
  approver: Approver,
  approvals = governance.approvals,
): Promise<Hold> {
  const { audit, policyManager } = governance;
  refuseToSign(governance, hold, verb, approver);
  if (hold.remote && !policyManager)
    throw new RefusedError(hint`A Policy Manager keeps this approval. Use the server's config: --config FILE.`);
  await audit.recordOrRefuse({ ...entryOf(hold, approver), decision: verb === "approve" ? "approved" : "rejected" });
  const answer = hold.remote && (await policyManager?.sign(hold.id, verb, approver.person));
  if (answer?.code && answer.status !== "approved" && answer.status !== "rejected")
    throw denial(governance, hold, approver, `The Policy Manager did not take that (${answer.code}).`);
  const signed = approvals[verb](hold, approver);
  return answer && !lacksSignatures(signed) ? { ...signed, status: answer.status } : signed;
}

export function refuseToSign(governance: Governance, hold: Hold, verb: Verb, approver: Approver): void {
  if (hold.status !== "pending" && !(hold.status === "approved" && verb === "reject"))
    throw closedApproval(hold.status);
  const refusal = verb === "approve" ? whyMayNotApprove(hold, approver) : undefined;
  if (refusal) throw denial(governance, hold, approver, refusal);
}

function whyMayNotApprove(hold: Hold, { person, token }: Approver): string | undefined {
  if (isSamePerson(person, hold.requester.person))
    return "The requester never approves (SELF_APPROVAL). Someone else must.";
  if (hold.approvers.some((earlier) => isSamePerson(person, earlier)))
    return `${person} has approved already (DUPLICATE). The next approval must be someone else's.`;
  if (hold.needed > 1 && !token)
    return "This needs two people or more, and an account's name does not tell them apart. Each sets SOARCTL_TOKEN to their own human token.";
  return undefined;
}

function denial({ audit }: Governance, hold: Hold, approver: Approver, reason: string): RefusedError {
  void audit.record({ ...entryOf(hold, approver), decision: "denied", reason });
  return new RefusedError(reason);
}

function entryOf({ tool, id, requester }: Hold, { person, token }: Approver) {
  return { event: "approval", tool, approval: referenceOf(id), by: person, token_id: token, requester: requester.id };
}
