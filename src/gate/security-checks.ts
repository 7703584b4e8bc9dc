// What weakens the gate, or stops it working, for `doctor`.
import { describeError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import type { Governance } from "./governance.ts";
import { currentHalt } from "./halt.ts";
import type { Mode } from "./operation-info.ts";
import { statusOf } from "./tokens.ts";

export interface SecurityFlag {
  flag: string;
  severity: "error" | "warning" | "notice";
  message: string;
  next: string;
}

/** What only the outside system's own settings can say. */
export interface ServerState {
  mode: Mode;
  verifiesTls: boolean;
  hasTestHarness: boolean;
}

export async function runSecurityChecks(governance: Governance, { mode, verifiesTls, hasTestHarness }: ServerState) {
  const { settings, policyManager } = governance;
  const flags: SecurityFlag[] = [];
  const raise = (when: unknown, flag: string, severity: SecurityFlag["severity"], message: string, next: string) => {
    if (when) flags.push({ flag, severity, message, next });
  };
  async function attempt<Value>(flag: string, read: () => Value | Promise<Value>): Promise<Value | undefined> {
    try {
      return await read();
    } catch (error) {
      raise(true, flag, "error", describeError(error), "Writes are refused until this is fixed.");
      return undefined;
    }
  }

  const writes = mode !== "readonly";
  const policy = await attempt("policy_unreadable", () => governance.policy.read());
  const tokens =
    (await attempt("token_store_unreadable", () => governance.tokens.list()))?.filter(
      (token) => statusOf(token) === "active",
    ) ?? [];
  const holds = (await attempt("approvals_unreadable", () => governance.approvals.list())) ?? [];
  const halt = await attempt("halt_unreadable", currentHalt);
  await attempt("audit_unwritable", () => governance.audit.recordOrRefuse({ event: "check" }));
  for (const token of tokens) await attempt("token_credential_unreadable", () => governance.tokens.callerOf(token));

  raise(
    writes && !verifiesTls,
    "write_tools_enabled_with_ssl_verify_off",
    "warning",
    "Assistants may write over a connection whose certificate is not checked.",
    "Set a CA bundle or a fingerprint.",
  );
  raise(
    mode === "full" && hasTestHarness,
    "test_harness_enabled",
    "notice",
    "Assistants may create and delete containers.",
    "Limit that with soar.container_harness.",
  );
  raise(
    writes && policy?.confirm_writes === false,
    "write_tools_without_confirmation",
    "notice",
    "Notes, artifacts and lists are written without asking anyone.",
    "To ask each time, set confirm_writes in the policy.",
  );
  raise(
    mode === "full" && !policyManager && policy && [policy.default_gate, policy.kinds.get("contain")].includes("ALLOW"),
    "run_playbook_without_policy_gate",
    "warning",
    "The policy lets containing or unknown playbooks run without approval.",
    "Raise default_gate and kinds.contain.",
  );
  raise(
    settings.agent_read_exceptions.length > 0,
    "agent_read_exceptions_set",
    "notice",
    `Agents may call ${settings.agent_read_exceptions.join(", ")} without a broker.`,
    "Empty gate.agent_read_exceptions if they need not.",
  );
  raise(
    tokens.some(({ principal, tools }) => principal === "broker" && !tools),
    "broker_tokens_without_allow_list",
    "warning",
    "A broker's token has no list of tools.",
    hint`Revoke it, and make one with --tools.`,
  );
  raise(
    halt,
    "halted",
    "warning",
    `Writes by assistants are halted since ${halt?.since}.`,
    hint`Lift it with \`soarctl halt --lift\`.`,
  );

  const counts: Record<string, number> = {};
  for (const { principal } of tokens) counts[principal] = (counts[principal] ?? 0) + 1;
  const report = {
    mode,
    flags,
    principal_counts: counts,
    held_actions: holds.filter(({ status }) => status === "pending").length,
  };
  if (!policyManager) return report;

  const failure = settings.policy_mode === "service" ? "policy_manager_unreachable" : "policy_mode_invalid";
  const answer = await attempt(failure, async () => {
    await policyManager.checkHealth();
    return { reason: await policyManager.haltReason() };
  });
  raise(
    answer?.reason,
    "policy_manager_halted",
    "warning",
    `The Policy Manager has halted all writes: ${answer?.reason}`,
    "Lift the halt there.",
  );
  raise(
    !counts.human,
    "policy_service_without_scoped_tokens",
    "warning",
    "Nobody has a human token, so nobody can approve by name.",
    hint`Make one with \`soarctl token create\`.`,
  );
  return {
    ...report,
    policy_manager: {
      mode: settings.policy_mode,
      reachable: answer !== undefined,
      halted: answer && answer.reason !== undefined,
    },
  };
}
