// A write's way through the Policy Manager: halt, evidence, decision, hold and redemption.
import { describeError, RefusedError } from "../../platform/errors.ts";
import { toTheirs } from "../alias.ts";
import { closedApproval, type Hold, lacksSignatures, referenceOf } from "../consent/approvals.ts";
import { type Call, draftOf, earlierHold, groundsOf, HeldError, type Note, refuseIfDenied } from "../consent/call.ts";
import { type Decision, strictest } from "../consent/decide.ts";
import { requireGrounds } from "./agent-context.ts";
import { noticeOf, type Question, questionOf } from "./question.ts";
import type { PolicyManager } from "./service.ts";

/** Throws unless the Policy Manager lets the call run. True if people approved it there, which is then not asked for again. */
export async function consult(call: Call, local: Decision, note: Note): Promise<boolean> {
  const { governance, caller, operation, given, facts, envelope } = call;
  const service = governance.policyManager as PolicyManager;
  const halt = caller.channel === "shell" ? undefined : await service.haltReason();
  if (halt) throw new RefusedError(`The Policy Manager has halted all writes: ${halt} (HALTED).`);

  const draft = await draftOf(call, "service");
  const named = envelope.approval_id ? governance.approvals.get(envelope.approval_id) : undefined;
  const earlier = named && !named.remote ? undefined : earlierHold(call, draft.binding);
  if (earlier) return redeem(call, service, earlier, note);

  const context = envelope.agent_context ?? {};
  if (caller.principal === "agent") requireGrounds(context);
  if (facts.targets === "unreadable")
    throw new RefusedError(
      "The write is refused, because its targets cannot be read for the Policy Manager. Try again.",
    );
  const theirs = toTheirs((await governance.host?.aliases()) ?? [], operation.name, given);
  const question = questionOf(theirs, facts, caller, context, governance.evidence);
  const decision = await service.decide(question);
  note({
    gate: strictest([decision.gate, local.gate]),
    risk: decision.risk,
    grounds: groundsOf(decision),
    ...decision.details,
  });
  refuseIfDenied(decision);
  if (!decision.hold) return false;

  const reasons = call.redactor.data([...groundsOf(decision), ...groundsOf(local)]);
  const signatures = local.gate === "APPROVE_2PERSON" && decision.hold.needed < 2 ? 2 : 0;
  const needed = Math.max(decision.hold.needed, signatures);
  const remote = { question, call: given, signatures };
  const hold = governance.approvals.create({ ...draft, ...decision.hold, needed, reasons, remote });
  note({ approval: referenceOf(hold.id) });
  await announce(call, hold, question);
  throw new HeldError(hold);
}

async function redeem({ governance }: Call, service: PolicyManager, hold: Hold, note: Note): Promise<true> {
  note({ approval: referenceOf(hold.id) });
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
  { governance, surface, redactor, outside }: Call,
  hold: Hold,
  question: Question,
): Promise<void> {
  const playbook = governance.settings.approval_playbook;
  const notice = noticeOf(hold, question);
  if (!playbook || !notice) return;
  try {
    governance.audit.require({
      event: "notification",
      caller: hold.requester,
      playbook,
      approval: referenceOf(hold.id),
    });
    await governance.host?.notify(playbook, notice.recordId, notice.inputs, outside());
  } catch (error) {
    surface.remark(redactor.text(`The approvers were not notified: ${describeError(error)}`));
  }
}
