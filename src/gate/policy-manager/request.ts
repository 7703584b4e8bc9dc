// A call, in the Policy Manager's wire format.

import type { HoldRequest } from "../approval/approvals.ts";
import { accountName, type CallerIdentity } from "../caller.ts";
import type { Facts } from "../facts.ts";
import type { Arguments } from "../validate.ts";
import { type AgentContext, evidenceIn } from "./agent-context.ts";
import type { Evidence } from "./evidence.ts";

export type DecisionRequest = ReturnType<typeof decisionRequestOf>;

/** `call` has the other server's tool and argument names. */
export function decisionRequestOf(
  call: { name: string; arguments: Arguments },
  facts: Facts,
  caller: CallerIdentity,
  context: AgentContext,
  evidence: Evidence,
) {
  const playbook = facts.acts?.includes("run-playbook") ? facts.playbooks?.[0] : undefined;
  const ids = Object.entries(call.arguments).filter(([name]) => name.endsWith("_id"));
  const cited = evidenceIn(context);
  return {
    aktion: {
      art: call.name,
      kategorie: playbook?.category ?? "",
      playbook: playbook?.name ?? "",
      ziel: ids.map(([name, value]) => `${name}=${value}`),
      parameter: call.arguments,
    },
    kontext: {
      principal_type: caller.principal === "agent" ? "agent" : "mensch",
      initiator: caller.agent ?? caller.person ?? (caller.channel === "stdio" ? accountName() : ""),
      agent_id: caller.agent ?? "",
      lauf_id: context.lauf_id ?? "",
      schritt_id: "",
      domaene: context.domaene ?? "",
      tipping_off: context.tipping_off ?? "",
      beleg_ids: cited,
      urteil: context.urteil ?? {},
      artefakt_werte: Array.isArray(facts.targets) ? facts.targets : [],
      stufe: context.stufe,
      agent_konfidenz: context.urteil?.konfidenz,
      belege: cited.length > 0 ? cited.map((id) => ({ beleg_id: id, treffer: evidence.rowsOf(id) })) : undefined,
    },
  };
}

/** The case that a hold is about, and the inputs of the playbook that announces it there. */
export function noticeOf(hold: HoldRequest, { aktion, kontext }: DecisionRequest) {
  const recordId = aktion.parameter.case_id ?? aktion.parameter.container_id;
  if (recordId === undefined) return undefined;
  const inputs = {
    freigabe_id: hold.id,
    noetig: String(hold.needed),
    initiator: kontext.initiator,
    art: aktion.art,
    ziel: aktion.ziel.join(", "),
    begruendung_kurz: hold.reasons.join("; ").slice(0, 300),
    ablauf: hold.expires,
  };
  return { recordId: String(recordId), inputs };
}
