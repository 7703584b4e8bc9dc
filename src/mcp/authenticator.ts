// Who gets into an HTTP server.
import type { Caller } from "../gate/caller.ts";
import type { Governance } from "../gate/governance.ts";
import { tokenIn, UnauthenticatedError } from "../gate/tokens.ts";

/** An answer that is given before any MCP is spoken. */
export class HttpRefusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly body: object = { jsonrpc: "2.0", id: null, error: { code: -32000, message } },
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

export interface Authenticated {
  caller: Caller;
  /** Requests a minute; by default, the server's limit. */
  rateLimit?: number;
}

/** Throws an `HttpRefusal` for whoever may not come in. */
export type Authenticator = (headers: Headers) => Authenticated;

export function tokenAuthenticator({ tokens }: Governance): Authenticator {
  return (headers) => {
    try {
      const token = tokens.authenticate(tokenIn(headers));
      return { caller: { ...tokens.callerOf(token), headers }, rateLimit: token.rate_limit };
    } catch (error) {
      throw error instanceof UnauthenticatedError ? new HttpRefusal(401, error.message) : error;
    }
  };
}
