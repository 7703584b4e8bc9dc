// Held calls as approvers see them, at a shell or through a tool.
import { type Hold, holdLines } from "../../gate/approval/approvals.ts";
import { table } from "../../platform/terminal.ts";

export type ShownHold = ReturnType<typeof shownHold>;

export function shownHold({ binding, remote, ...hold }: Hold) {
  return hold;
}

export function statusLine({ id, status, approvers, lapsed, needed, expires }: ShownHold): string {
  const names = approvers.length > 0 ? ` (${approvers.join(", ")})` : "";
  const next = status === "approved" ? " It runs when the requester repeats the call." : "";
  const lost = lapsed.map((person) => ` The token with which ${person} approved is no longer valid.`).join("");
  return `${id} is ${status}: ${approvers.length} of ${needed} approvals${names}, until ${expires}.${lost}${next}`;
}

export function holdText(hold: ShownHold): string {
  return [...holdLines(hold), statusLine(hold)].join("\n");
}

export function holdsTable(holds: ShownHold[]): string {
  if (holds.length === 0) return "No call is waiting for approval.";
  const rows = holds.map(({ id, status, tool, requester, approvers, needed, expires }) => [
    id,
    status,
    tool,
    requester.agent ?? requester.person ?? requester.id,
    `${approvers.length}/${needed}`,
    expires,
  ]);
  return table([["ID", "STATUS", "TOOL", "REQUESTER", "APPROVALS", "EXPIRES"], ...rows]).join("\n");
}
