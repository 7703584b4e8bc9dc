import { RefusedError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import { count } from "../../platform/text.ts";
import { type Caller, identityOf } from "../caller.ts";
import type { Facts } from "../facts.ts";
import type { Frontend } from "../frontend.ts";
import type { GateArguments } from "../gate-arguments.ts";
import type { Governance } from "../governance.ts";
import type { OperationInfo } from "../operation-info.ts";
import type { Outside } from "../outside.ts";
import type { Redactor } from "../redact.ts";
import { sha256 } from "../store.ts";
import type { Arguments } from "../validate.ts";
import type { Hold, HoldRequest } from "./approvals.ts";

/** A call that waits to be authorized. */
export interface PendingCall {
  governance: Governance;
  caller: Caller;
  operation: OperationInfo;
  frontend: Frontend;
  gateArguments: GateArguments;
  /** The tool's arguments as they came, and as its schema made them. */
  given: Arguments;
  input: Arguments;
  facts: Facts;
  redactor: Redactor;
  outside(): Outside;
}

/** Adds to the call's audit record. */
export type AddToAudit = (details: Record<string, unknown>) => void;

export class HeldError extends RefusedError {
  constructor(hold: Hold, missing = hold.needed - hold.approvers.length) {
    // A guard's calls have no destination, and no tool approves them.
    const byTool =
      hold.requester.channel === "http" && hold.destination
        ? hint` Someone with a human token can also call soar_approve_action.`
        : "";
    super(
      `Held for approval; nothing was done. It needs ${count(missing, "more approval")} by ${hold.expires}, because ${hold.reasons.join("; ")}. ` +
        `Ask ${hold.requester.channel === "stdio" ? "the user" : "someone else"} to approve it at a shell with \`soarctl approval approve ${hold.id}\`, ` +
        `then repeat this call unchanged.${byTool}`,
    );
  }
}

/** A caller who brings their own credential has no name, and may be any approver. One more approver makes up for that. */
export function withRequesterAside({ channel, principal, person }: Caller, needed: number, reasons: string[]) {
  if (channel !== "http" || principal || person) return { needed, reasons };
  return { needed: needed + 1, reasons: [...reasons, "the requester has no name, so one more person must agree"] };
}

/** What a hold for this call says, whoever decides it. `terms` is whatever else its approval must be bound to. */
export async function draftHold(
  call: PendingCall,
  terms: unknown,
): Promise<Omit<HoldRequest, "id" | "needed" | "expires" | "reasons">> {
  const { governance, caller, operation, input, facts, redactor } = call;
  const { preview = [], revision } = facts;
  const { labelsSeen, labels } = call.outside().scope;
  const destination = await governance.host?.destination(governance.config);
  const bound = [caller.id, caller.person, operation.name, destination, input, revision, preview, terms];
  return {
    binding: sha256(JSON.stringify(bound, withSortedKeys)),
    requester: identityOf(caller),
    tool: operation.name,
    destination,
    arguments: redactor.data(input),
    preview: redactor.data(preview),
    labels: labelsSeen.size > 0 ? [...labelsSeen] : labels,
    created: new Date().toISOString(),
  };
}

/** The hold that the caller names, or else the one that an identical call left. */
export function earlierHold(
  { governance: { approvals }, gateArguments }: PendingCall,
  binding: string,
): Hold | undefined {
  if (!gateArguments.approval_id) return approvals.find(binding);
  const hold = approvals.get(gateArguments.approval_id);
  if (hold.binding === binding) return hold;
  throw new RefusedError(
    hint`That approval is for another caller, other arguments or an earlier revision (ACTION_CHANGED). Call without it to ask for a new one. Repeating someone else's call does not approve it: soar_approve_action does.`,
  );
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
