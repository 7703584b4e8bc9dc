// Authenticates the callers of a server, where each brings its own console.
import { createHash } from "node:crypto";
import type { Config } from "../platform/config.ts";
import { InputError } from "../platform/errors.ts";
import { Credentials, HEADERS } from "./credentials.ts";
import { ServiceError } from "./errors.ts";
import { SENTINELONE } from "./settings.ts";

/** `name` tells tenants apart in the audit log and the rate limit, and gives nothing of a token away. */
export type Admission = { name: string } | { refusal: { status: 400 | 401; body: object } };

export function checkCallerHeaders(headers: Headers, config: Config): Admission {
  const credentials = new Credentials(config.read(SENTINELONE), headers);
  try {
    const { origin, token } = credentials.console();
    return { name: `${new URL(origin).host}#${createHash("sha256").update(token).digest("hex").slice(0, 12)}` };
  } catch (error) {
    if (error instanceof InputError)
      return { refusal: { status: 400, body: { error: "Invalid header", message: error.message } } };
    if (!(error instanceof ServiceError)) throw error;
    const body = {
      error: "Missing credentials",
      message: error.message,
      required_headers: [HEADERS.url[0], HEADERS.token[0]],
      optional_headers: HEADERS.virustotal_key,
    };
    return { refusal: { status: 401, body } };
  }
}
