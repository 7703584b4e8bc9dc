// The guard is a second line of defence. It does not start on an account that could do real harm if a search got past.
import type { Governance } from "../gate/governance.ts";
import type { Variables } from "../platform/config-files.ts";
import { RefusedError } from "../platform/errors.ts";
import { type AccountReport, checkAccount } from "../splunk/account.ts";
import { authorizationIn, connectionIn } from "../splunk/client.ts";
import type { GuardPolicy } from "../splunk/guard-policy.ts";
import { USER_INFO_TOOL } from "../splunk/mcp-tools.ts";
import type { Backend } from "./backend.ts";
import { accountsBehind, isSplunkServer, TWO_TOKENS } from "./splunk-server.ts";

export class Preflight {
  /** Nothing more can be learnt about the backend's account. */
  private isSettled = false;

  constructor(
    private readonly settings: GuardPolicy["preflight"],
    private readonly backend: Backend,
    private readonly variables: Variables,
    private readonly governance: Governance,
  ) {}

  async atStart(skip = false): Promise<void> {
    const { settings, backend, variables } = this;
    const { audit } = this.governance;
    if (skip || !settings.enabled) {
      this.isSettled = true;
      const reason = settings.enabled ? "--skip-preflight" : "preflight.enabled is false";
      await audit.recordOrRefuse({ event: "preflight", decision: "skipped", reason });
      if (settings.enabled) audit.alert("The guard started without checking its Splunk account.");
      return;
    }
    for await (const report of checkAccounts(backend, variables, settings.refuse_if_backend_has))
      await this.judge(report);
    this.isSettled = isSplunkServer(backend.server, variables);
  }

  /** Splunk's own server may lie behind any address or command, and then only its tools show it. */
  async beforeCall(): Promise<void> {
    const { settings, backend, variables } = this;
    if (this.isSettled || !(await backend.tools()).has(USER_INFO_TOOL)) return;
    await this.judge(await checkBackend(backend, variables, settings.refuse_if_backend_has));
    this.isSettled = true;
  }

  private async judge(report: AccountReport): Promise<void> {
    const { audit } = this.governance;
    const override = this.settings.override_env;
    const { problem, ...account } = this.governance.redactor().data(report);
    const isOverridden = /^(1|true|yes)$/i.test(this.variables[override] ?? "");
    const decision = !problem ? "ok" : isOverridden ? "overridden" : "refused";
    await audit.recordOrRefuse({ event: "preflight", decision, reason: problem, ...account });
    if (decision === "refused")
      throw new RefusedError(`${problem} To start all the same, on record, set ${override}=1.`);
    if (problem) audit.alert(`The guard started because ${override} is set. ${problem}`);
  }
}

/** The guard's own account, and then the backend's where its file shows whose that is, or whom to ask. */
export async function* checkAccounts(
  backend: Backend,
  variables: Variables,
  forbidden: string[],
): AsyncGenerator<AccountReport> {
  const own = connectionIn(variables);
  const report = await checkAccount(own, forbidden);
  if (isSplunkServer(backend.server, variables)) {
    yield withTokenHint(report);
    yield withTokenHint(await checkBackend(backend, variables, forbidden));
    return;
  }
  yield report;
  const { command, env } = backend.server;
  const given: Variables = {
    ...variables,
    ...env,
    GUARD_SPLUNK_TOKEN: "",
    GUARD_SPLUNK_USERNAME: "",
    GUARD_SPLUNK_PASSWORD: "",
  };
  if (!own || !command || given.SPLUNK_HOST?.toLowerCase() !== new URL(own.url).hostname) return;
  const authorization = authorizationIn(given);
  if (authorization && authorization !== own.authorization) yield checkAccount({ ...own, authorization }, forbidden);
}

function checkBackend(backend: Backend, variables: Variables, forbidden: string[]): Promise<AccountReport> {
  return checkAccount(connectionIn(variables), forbidden, () => accountsBehind(backend));
}

/** An account that cannot be read at all has most likely been given the other token. */
function withTokenHint(report: AccountReport): AccountReport {
  return report.problem && !report.username ? { ...report, problem: `${report.problem} ${TWO_TOKENS}` } : report;
}
