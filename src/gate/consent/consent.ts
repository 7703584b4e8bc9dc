// Whose agreement a call needs, and getting it.
import { setTimeout as sleep } from "node:timers/promises";
import { InputError, RefusedError } from "../../platform/errors.ts";
import { accountName } from "../caller.ts";
import { changesOutside } from "../operation.ts";
import { confidenceIn } from "../policy-manager/agent-context.ts";
import { consult } from "../policy-manager/consult.ts";
import { closedApproval, type Hold, holdLines, newApprovalId, referenceOf } from "./approvals.ts";
import { type Call, draftOf, earlierHold, groundsOf, HeldError, type Note, refuseIfDenied } from "./call.ts";
import { type Decision, decide, decisionOf, kindReasons, kindsIn, type Reason, standingReasons } from "./decide.ts";
import { refuseIfHalted } from "./halt.ts";
import { type Policy, policyOf } from "./policy.ts";
import { signHold } from "./sign.ts";

const POLL_MS = 200;
const GRAVE_KINDS = ["contain", "correct", "unreadable"];

/** Returns once all who must agree have done so. An approval is then spent. */
export async function obtainConsent(call: Call, note: Note): Promise<void> {
  if (call.operation.forApprovers) return;
  const policy = await policyFor(call);
  const decision = localDecision(call, policy);
  note({ gate: decision.gate, risk: decision.risk, grounds: groundsOf(decision) });
  refuseIfDenied(decision);
  if (call.caller.channel === "shell") await confirmAtShell(call);
  const wasApproved = isDelegated(call, policy) && (await consult(call, decision, note));
  if (!wasApproved && decision.gate !== "ALLOW") await obtainApproval(call, policy, decision, note);
}

export async function explainConsent(call: Call): Promise<Decision & { notes: string[] }> {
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

function policyFor({ governance, operation }: Call): Policy | Promise<Policy> {
  return changesOutside(operation) ? governance.policy.read() : policyOf();
}

function isSubjectToPolicy({ caller, operation }: Call, policy: Policy): boolean {
  return changesOutside(operation) && (caller.channel !== "shell" || policy.hold_shell);
}

function isDelegated(call: Call, policy: Policy): boolean {
  return call.governance.policyManager !== undefined && isSubjectToPolicy(call, policy);
}

function localDecision(call: Call, policy: Policy): Decision {
  const { caller, operation, facts, envelope } = call;
  const asked: Reason[] =
    facts.confirm === undefined || caller.channel === "shell"
      ? []
      : [{ rule: "confirm", gate: "APPROVE_1CLICK", why: facts.confirm }];
  if (!isSubjectToPolicy(call, policy)) return decisionOf(asked);
  if (isDelegated(call, policy)) {
    // Its wire format has no place for what a playbook holds, so that is still judged here.
    const grave = kindsIn(facts).filter((kind) => GRAVE_KINDS.includes(kind));
    return decisionOf([...asked, ...standingReasons(policy, operation), ...kindReasons(policy, grave)]);
  }
  const confidence = Math.min(envelope.agent_confidence ?? 1, confidenceIn(envelope.agent_context ?? {}) ?? 1);
  const { reasons, risk } = decide(policy, operation, facts, confidence);
  const decision = decisionOf([...asked, ...reasons], risk);
  const worksAlone = caller.channel === "stdio" && policy.file === undefined;
  return worksAlone && decision.gate === "APPROVE_2PERSON" ? { ...decision, gate: "APPROVE_1CLICK" } : decision;
}

async function confirmAtShell({ operation, facts, surface, redactor }: Call): Promise<void> {
  const why = facts.confirm ?? (operation.destructive && "this cannot be undone");
  if (!why) return;
  const sentence = `${why.charAt(0).toUpperCase()}${why.slice(1).replace(/\.$/, "")}.`;
  const answer = await surface.ask?.({ lines: redactor.data([...(facts.preview ?? []), sentence]) });
  if (answer === undefined)
    throw new RefusedError("Nothing was done: there is no terminal to ask on. Add --yes to go ahead.");
  if (!answer) throw new InputError("Nothing was done.");
}

async function obtainApproval(call: Call, policy: Policy, decision: Decision, note: Note): Promise<void> {
  const { approvals, settings } = call.governance;
  const needed = decision.gate === "APPROVE_2PERSON" ? 2 : 1;
  const waitMs = settings.approval_wait_seconds * 1000;
  const draft = await draftOf(call, needed);
  const expires = new Date(Date.now() + (waitMs || policy.approval_minutes * 60_000)).toISOString();
  const reasons = call.redactor.data(groundsOf(decision));
  let hold =
    earlierHold(call, draft.binding) ?? approvals.create({ ...draft, id: newApprovalId(), needed, reasons, expires });
  note({ approval: referenceOf(hold.id) });

  if (hold.status === "pending") hold = await askAtClient(call, hold);
  if (hold.status === "pending" && waitMs > 0) hold = await waitFor(call, hold);
  if (hold.status === "pending") throw new HeldError(hold);
  if (hold.status !== "approved") throw closedApproval(hold.status);
  if (call.caller.channel !== "shell") refuseIfHalted();
  approvals.spend(hold);
  note({ approvers: hold.approvers });
}

/** Only over stdio is the person at the client known to be someone other than the requester. */
async function askAtClient({ governance, caller, surface }: Call, hold: Hold): Promise<Hold> {
  const channel = governance.settings.approval_channel;
  const mayAsk = caller.channel === "stdio" && channel !== "file" && hold.needed === 1;
  const timeoutMs = Date.parse(hold.expires) - Date.now();
  const answer = mayAsk ? await surface.ask?.({ lines: holdLines(hold), timeoutMs }) : undefined;
  const current = governance.approvals.refresh(hold);
  if (current.status !== "pending") return current;
  if (answer !== undefined)
    return signHold(governance, current, answer ? "approve" : "reject", { person: accountName(), hasToken: false });
  if (channel === "elicit") throw new RefusedError("This call needs a person's approval, and the client got none.");
  return current;
}

async function waitFor({ governance, surface }: Call, first: Hold): Promise<Hold> {
  const message = `Waiting for approval: soarctl approval approve ${first.id} --dir "${governance.approvals.folder}"`;
  governance.warn(message);
  let hold = first;
  for (let polls = 0; hold.status === "pending" && !surface.signal.aborted; polls += 1) {
    if (polls % 25 === 0) surface.progress(polls, undefined, message);
    await sleep(POLL_MS);
    hold = governance.approvals.refresh(hold);
  }
  return hold;
}
