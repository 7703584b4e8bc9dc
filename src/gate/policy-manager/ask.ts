// A write's way through the Policy Manager: halt, evidence, decision, hold and redemption.
import { describeError, RefusedError } from "../../platform/errors.ts";
import { toAlias } from "../alias.ts";
import { closedApproval, type Hold, lacksSignatures, referenceOf } from "../approval/approvals.ts";
import {
  type AddToAudit,
  draftHold,
  earlierHold,
  HeldError,
  type PendingCall,
  withRequesterAside,
} from "../approval/pending-call.ts";
import { type Decision, decidingReasons, refuseIfDenied, strictest } from "../policy/decide.ts";
import { requireEvidence } from "./agent-context.ts";
import type { PolicyManager } from "./client.ts";
import { type DecisionRequest, decisionRequestOf, noticeOf } from "./request.ts";

/** Throws unless the Policy Manager lets the call run. True if people approved it there, which is then not asked for again. */
export async function askPolicyManager(call: PendingCall, local: Decision, addToAudit: AddToAudit): Promise<boolean> {
  const { governance, caller, operation, given, facts, gateArguments } = call;
  const service = governance.policyManager as PolicyManager;
  const halt = caller.channel === "shell" ? undefined : await service.haltReason();
  if (halt) throw new RefusedError(`The Policy Manager has halted all writes: ${halt} (HALTED).`);

  const draft = await draftHold(call, "service");
  const named = gateArguments.approval_id ? governance.approvals.get(gateArguments.approval_id) : undefined;
  const earlier = named && !named.remote ? undefined : earlierHold(call, draft.binding);
  if (earlier) return redeem(call, service, earlier, addToAudit);

  const context = gateArguments.agent_context ?? {};
  if (caller.principal === "agent") requireEvidence(context);
  if (facts.targets === "unreadable")
    throw new RefusedError(
      "The write is refused, because its targets cannot be read for the Policy Manager. Try again.",
    );
  const theirs = toAlias((await governance.host?.aliases()) ?? [], operation.name, given);
  const request = decisionRequestOf(theirs, facts, caller, context, governance.evidence);
  const decision = await service.decide(request);
  addToAudit({
    gate: strictest([decision.level, local.level]),
    risk: decision.risk,
    grounds: decidingReasons(decision),
    ...decision.details,
  });
  refuseIfDenied(decision);
  if (!decision.hold) return false;

  const grounds = call.redactor.data([...decidingReasons(decision), ...decidingReasons(local)]);
  const people = Math.max(decision.hold.needed, local.level === "APPROVE_2PERSON" ? 2 : 1);
  const { needed, reasons } = withRequesterAside(caller, people, grounds);
  const signatures = needed > decision.hold.needed ? needed : 0;
  const remote = { question: request, call: given, signatures };
  const hold = governance.approvals.create({ ...draft, ...decision.hold, needed, reasons, remote });
  addToAudit({ approval: referenceOf(hold.id) });
  await announce(call, hold, request);
  throw new HeldError(hold);
}

async function redeem(
  { governance }: PendingCall,
  service: PolicyManager,
  hold: Hold,
  addToAudit: AddToAudit,
): Promise<true> {
  addToAudit({ approval: referenceOf(hold.id) });
  if (hold.status !== "pending" && hold.status !== "approved") throw closedApproval(hold.status);
  const { status, given } = await service.statusOf(hold.id);
  if (status === "pending") throw new HeldError(hold, hold.needed - given);
  if (status !== "approved") throw closedApproval(status);
  if (lacksSignatures(hold)) throw new HeldError(hold);
  await service.consume(hold.id, hold.remote?.question ?? {});
  governance.approvals.spend(hold);
  return true;
}

/** The hold stands even if nobody can be told. */
async function announce(
  { governance, frontend, redactor, outside }: PendingCall,
  hold: Hold,
  request: DecisionRequest,
): Promise<void> {
  const playbook = governance.settings.approval_playbook;
  const notice = noticeOf(hold, request);
  if (!playbook || !notice) return;
  try {
    await governance.audit.recordOrRefuse({
      event: "notification",
      caller: hold.requester,
      playbook,
      approval: referenceOf(hold.id),
    });
    await governance.host?.notify(playbook, notice.recordId, notice.inputs, outside());
  } catch (error) {
    frontend.remark(redactor.text(`The approvers were not notified: ${describeError(error)}`));
  }
}
