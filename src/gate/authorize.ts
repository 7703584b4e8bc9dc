// Whose agreement a call needs, and getting it.
import { setTimeout as sleep } from "node:timers/promises";
import { InputError, RefusedError } from "../platform/errors.ts";
import { closedApproval, type Hold, holdLines, newApprovalId, referenceOf } from "./approval/approvals.ts";
import {
  type AddToAudit,
  draftHold,
  earlierHold,
  HeldError,
  type PendingCall,
  withRequesterAside,
} from "./approval/pending-call.ts";
import { signHold } from "./approval/sign.ts";
import { accountName } from "./caller.ts";
import { refuseIfHalted } from "./halt.ts";
import { changesOutside } from "./operation-info.ts";
import {
  type Decision,
  decide,
  decidingReasons,
  decisionOf,
  kindReasons,
  kindsIn,
  type Reason,
  refuseIfDenied,
  unconditionalReasons,
} from "./policy/decide.ts";
import { type Policy, policyOf } from "./policy/policy.ts";
import { confidenceIn } from "./policy-manager/agent-context.ts";
import { askPolicyManager } from "./policy-manager/ask.ts";

const POLL_MS = 200;
const HIGH_RISK_KINDS = ["contain", "correct", "unreadable"];

/** Returns once all who must agree have done so. An approval is then spent. */
export async function authorize(call: PendingCall, addToAudit: AddToAudit): Promise<void> {
  if (call.operation.forApprovers) return;
  const policy = await policyFor(call);
  const decision = localDecision(call, policy);
  addToAudit({ gate: decision.level, risk: decision.risk, grounds: decidingReasons(decision) });
  refuseIfDenied(decision);
  if (call.caller.channel === "shell") await confirmAtShell(call);
  const wasApproved = isDelegated(call, policy) && (await askPolicyManager(call, decision, addToAudit));
  if (!wasApproved && decision.level !== "ALLOW") await obtainApproval(call, policy, decision, addToAudit);
}

export async function explainAuthorization(call: PendingCall): Promise<Decision & { notes: string[] }> {
  const policy = await policyFor(call);
  const notes = [
    policy.file
      ? `The policy is ${policy.file}.`
      : "There is no policy file, so the defaults hold, and on stdio one person suffices.",
    ...(isDelegated(call, policy)
      ? ["The Policy Manager decides too. It was not asked, since that would open an approval."]
      : []),
  ];
  return { ...localDecision(call, policy), notes };
}

function policyFor({ governance, operation }: PendingCall): Policy | Promise<Policy> {
  return changesOutside(operation) ? governance.policy.read() : policyOf();
}

function isSubjectToPolicy({ caller, operation }: PendingCall, policy: Policy): boolean {
  return changesOutside(operation) && (caller.channel !== "shell" || policy.hold_shell);
}

function isDelegated(call: PendingCall, policy: Policy): boolean {
  return call.governance.policyManager !== undefined && isSubjectToPolicy(call, policy);
}

function localDecision(call: PendingCall, policy: Policy): Decision {
  const { caller, operation, facts, gateArguments } = call;
  const asked: Reason[] =
    facts.confirm === undefined || caller.channel === "shell"
      ? []
      : [{ rule: "confirm", level: "APPROVE_1CLICK", why: facts.confirm }];
  if (!isSubjectToPolicy(call, policy)) return decisionOf(asked);
  if (isDelegated(call, policy)) {
    // Its wire format has no place for what a playbook holds, so that is still judged here.
    const highRisk = kindsIn(facts).filter((kind) => HIGH_RISK_KINDS.includes(kind));
    return decisionOf([...asked, ...unconditionalReasons(policy, operation), ...kindReasons(policy, highRisk)]);
  }
  const confidence = Math.min(
    gateArguments.agent_confidence ?? 1,
    confidenceIn(gateArguments.agent_context ?? {}) ?? 1,
  );
  const { reasons, risk } = decide(policy, operation, facts, confidence);
  const decision = decisionOf([...asked, ...reasons], risk);
  const worksAlone = caller.channel === "stdio" && policy.file === undefined;
  return worksAlone && decision.level === "APPROVE_2PERSON" ? { ...decision, level: "APPROVE_1CLICK" } : decision;
}

async function confirmAtShell({ operation, facts, frontend, redactor }: PendingCall): Promise<void> {
  const why = facts.confirm ?? (operation.destructive && "this cannot be undone");
  if (!why) return;
  const sentence = `${why.charAt(0).toUpperCase()}${why.slice(1).replace(/\.$/, "")}.`;
  const answer = await frontend.ask?.({ lines: redactor.data([...(facts.preview ?? []), sentence]) });
  if (answer === undefined)
    throw new RefusedError("Nothing was done: there is no terminal to ask on. Add --yes to go ahead.");
  if (!answer) throw new InputError("Nothing was done.");
}

async function obtainApproval(
  call: PendingCall,
  policy: Policy,
  decision: Decision,
  addToAudit: AddToAudit,
): Promise<void> {
  const { approvals, settings } = call.governance;
  const people = decision.level === "APPROVE_2PERSON" ? 2 : 1;
  const { needed, reasons } = withRequesterAside(call.caller, people, call.redactor.data(decidingReasons(decision)));
  const waitMs = settings.approval_wait_seconds * 1000;
  const draft = await draftHold(call, needed);
  const expires = new Date(Date.now() + waitMs + policy.approval_minutes * 60_000).toISOString();
  let hold =
    earlierHold(call, draft.binding) ?? approvals.create({ ...draft, id: newApprovalId(), needed, reasons, expires });
  addToAudit({ approval: referenceOf(hold.id) });

  if (hold.status === "pending") hold = await askAtClient(call, hold);
  if (hold.status === "pending" && waitMs > 0) hold = await waitFor(call, hold, Date.now() + waitMs);
  if (hold.status === "pending") throw new HeldError(hold);
  if (hold.status !== "approved") throw closedApproval(hold.status);
  if (call.caller.channel !== "shell") refuseIfHalted();
  approvals.spend(hold);
  addToAudit({ approvers: hold.approvers });
}

/** Only over stdio is the person at the client known to be someone other than the requester. */
async function askAtClient({ governance, caller, frontend }: PendingCall, hold: Hold): Promise<Hold> {
  const channel = governance.settings.approval_channel;
  const mayAsk = caller.channel === "stdio" && channel !== "file" && hold.needed === 1;
  const timeoutMs = Date.parse(hold.expires) - Date.now();
  const answer = mayAsk ? await frontend.ask?.({ lines: holdLines(hold), about: hold.id, timeoutMs }) : undefined;
  const current = governance.approvals.refresh(hold);
  if (current.status !== "pending") return current;
  if (answer !== undefined)
    return signHold(governance, current, answer ? "approve" : "reject", { person: accountName() });
  if (channel === "elicit") throw new RefusedError("This call needs a person's approval, and the client got none.");
  return current;
}

async function waitFor({ governance, frontend }: PendingCall, first: Hold, until: number): Promise<Hold> {
  const message = `Waiting for approval at a shell: soarctl approval approve ${first.id} --dir "${governance.approvals.folder}"`;
  governance.warn(message);
  let hold = first;
  for (let polls = 0; hold.status === "pending" && Date.now() < until && !frontend.signal.aborted; polls += 1) {
    if (polls % 25 === 0) frontend.progress(polls, undefined, message);
    await sleep(POLL_MS);
    hold = governance.approvals.refresh(hold);
  }
  return hold;
}
