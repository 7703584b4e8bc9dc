// The guard is a second line of defence. It does not start on an account that could do real harm if a search got past.
import type { Audit } from "../gate/audit/audit.ts";
import type { Variables } from "../platform/config-files.ts";
import { RefusedError } from "../platform/errors.ts";
import { checkAccount } from "../splunk/account.ts";
import { authorizationIn, type Connection, connectionIn } from "../splunk/client.ts";
import type { GuardPolicy } from "../splunk/guard-policy.ts";
import type { BackendServer } from "./backend-file.ts";

export interface PreflightOptions {
  policy: GuardPolicy;
  variables: Variables;
  server: BackendServer;
  audit: Audit;
  skip?: boolean;
}

export async function preflight({ policy, variables, server, audit, skip }: PreflightOptions): Promise<void> {
  const { enabled, refuse_if_backend_has: forbidden, override_env: override } = policy.preflight;
  if (skip || !enabled) {
    await audit.recordOrRefuse({
      event: "preflight",
      decision: "skipped",
      reason: enabled ? "--skip-preflight" : "preflight.enabled is false",
    });
    if (enabled) audit.alert("The guard started without checking its Splunk account.");
    return;
  }
  const isOverridden = /^(1|true|yes)$/i.test(variables[override] ?? "");
  for (const connection of accountsOf(variables, server)) {
    const { problem, ...account } = await checkAccount(connection, forbidden);
    const decision = !problem ? "ok" : isOverridden ? "overridden" : "refused";
    await audit.recordOrRefuse({ event: "preflight", decision, reason: problem, ...account });
    if (decision === "refused")
      throw new RefusedError(`${problem} To start all the same, on record, set ${override}=1.`);
    if (problem) audit.alert(`The guard started because ${override} is set. ${problem}`);
  }
}

/** The guard's own account, and the backend's where we can see that it has another on the same Splunk. */
export function accountsOf(
  variables: Variables,
  { command, env, url = "", headers }: BackendServer,
): (Connection | undefined)[] {
  const own = connectionIn(variables);
  if (!own) return [undefined];
  const given = { ...variables, ...env, GUARD_SPLUNK_TOKEN: "", GUARD_SPLUNK_USERNAME: "", GUARD_SPLUNK_PASSWORD: "" };
  const { hostname, origin } = new URL(own.url);
  const authorization = command
    ? (given as Variables).SPLUNK_HOST?.toLowerCase() === hostname && authorizationIn(given)
    : new URL(url).origin === origin && new Headers(headers).get("authorization");
  return authorization && authorization !== own.authorization ? [own, { ...own, authorization }] : [own];
}
