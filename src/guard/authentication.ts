// Who is calling, by the policy's `identity` section.
import { timingSafeEqual } from "node:crypto";
import type { Caller } from "../gate/caller.ts";
import type { Governance } from "../gate/governance.ts";
import { sha256 } from "../gate/store.ts";
import { type Authenticator, HttpRefusal, tokenAuthenticator } from "../mcp/authenticator.ts";
import type { Variables } from "../platform/config-files.ts";
import { InputError } from "../platform/errors.ts";
import type { GuardPolicy } from "../splunk/guard-policy.ts";

type IdentitySettings = GuardPolicy["identity"];

export function stdioPrincipal({ source, env_var, default_principal }: IdentitySettings, variables: Variables): string {
  if (source === "header") throw new InputError("identity.source is header, which needs --transport http.");
  return (source === "env" && variables[env_var]) || default_principal;
}

export function httpPrincipal({ source, default_principal }: IdentitySettings, { agent, person, id }: Caller): string {
  return source === "none" ? default_principal : (agent ?? person ?? id);
}

/** A variable cannot tell one HTTP caller from another, so unless a trusted proxy names them they need tokens. */
export function authenticatorFor(
  identity: IdentitySettings,
  variables: Variables,
  governance: Governance,
): Authenticator {
  if (identity.source !== "header") return tokenAuthenticator(governance);
  const secret = variables[identity.proxy_secret_env];
  if (!secret)
    throw new InputError(
      `identity.source is header, so set ${identity.proxy_secret_env} to the secret that your proxy sends.`,
    );
  const digest = (text: string) => Buffer.from(sha256(text));
  return (headers) => {
    const isTrusted = timingSafeEqual(digest(headers.get(identity.proxy_secret_header) ?? ""), digest(secret));
    const principal = headers.get(identity.header);
    if (isTrusted && principal)
      return { caller: { channel: "http", id: principal.toLowerCase(), person: principal, headers } };
    throw new HttpRefusal(401, `A request needs ${identity.header} and the right ${identity.proxy_secret_header}.`);
  };
}
