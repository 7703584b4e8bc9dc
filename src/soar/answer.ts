// From SOAR's response to its data, or to an error with a next step.
import { type FailureKind, HttpError, type HttpResponse, kindOfStatus } from "../platform/http.ts";
import { UNKNOWN_OUTCOME } from "../platform/http-failure.ts";
import { isObject, nestsTooDeeply } from "../platform/json.ts";
import { LIMITS } from "../platform/limits.ts";
import { shorten } from "../platform/text.ts";

export interface Asked {
  method: string;
  path: string;
}

/** Cut at a space, since half a secret would no longer be recognised as one. */
const MESSAGE_START = /^.{0,300}(?=\s|$)/s;

const NEXT_STEPS: Partial<Record<FailureKind, string>> = {
  authentication: "Check the token or password, and that the automation user's allowed IPs include this machine.",
  authorization: "Ask an administrator for a role that allows it.",
  not_found: "Check the id. If it is right, this release of SOAR lacks the endpoint.",
  rate_limited: "Wait, then try again.",
  server_error: "SOAR also answers so to some bad input. Check the request, then SOAR's health.",
};

/** JSON is parsed, other text is given as it is, and an empty body is undefined. */
export function dataOf(response: HttpResponse, asked: Asked): unknown {
  const text = response.body.toString();
  const data = parsed(text);
  const isPage = data === undefined && (/html/.test(String(response.headers["content-type"])) || /^\s*</.test(text));
  if (isPage) throw pageFailure(response.status, asked);
  if (nestsTooDeeply(data)) throw unexpected(asked, `within the limit of ${LIMITS.jsonDepth} levels of nesting`);
  // `failed` outranks the status, which may be 200.
  const items = [data].flat();
  const failures = items.filter((item) => isObject(item) && item.failed === true);
  if (response.status < 300 && failures.length === 0) return data === undefined ? text || undefined : data;

  const said = (failures.length > 0 ? failures : items).map((item) => (isObject(item) && item.message) || "").join(" ");
  const others = items.length - failures.length;
  const partly = failures.length > 0 && others > 0 ? ` The other ${others} of ${items.length} items took effect.` : "";
  const duplicate = isObject(data) && (data.existing_container_id ?? data.existing_artifact_id);
  const kind = kindOfStatus(response.status);
  const next =
    asked.method === "DELETE" && (kind === "authentication" || kind === "authorization")
      ? "Either the role may not delete this, or this release wants a user name and password, not a token, to delete."
      : duplicate
        ? `It exists already, with the id ${duplicate}.`
        : (NEXT_STEPS[kind] ?? "Correct the request and try again.");
  const message = MESSAGE_START.exec(said.trim())?.[0].replace(/\.$/, "") || "no reason given";
  const status = response.status < 300 ? "" : ` (${response.status})`;
  throw new HttpError(kind, `SOAR refused ${spelt(asked)}${status}: ${message}.${partly} ${next}`, response.status);
}

export function unexpected(asked: Asked, expected: string): HttpError {
  const next = asked.method === "GET" ? "Check that the URL is SOAR's own." : UNKNOWN_OUTCOME;
  return new HttpError("bad_response", `The answer to ${spelt(asked)} is not ${expected}. ${next}`);
}

function pageFailure(status: number, asked: Asked): HttpError {
  const next =
    status === 413
      ? "The request is larger than its web server accepts. Send less."
      : status >= 500
        ? `SOAR is down or restarting, or a proxy cannot reach it. ${asked.method === "GET" ? "Try again shortly." : UNKNOWN_OUTCOME}`
        : "Check that the URL is SOAR's own, and that no proxy or sign-in page stands before it.";
  const kind = status < 400 ? "bad_response" : kindOfStatus(status);
  return new HttpError(kind, `${spelt(asked)} gave an HTML page (${status}), not SOAR's JSON. ${next}`, status);
}

/** A path may hold whatever an earlier answer gave as an id. */
function spelt({ method, path }: Asked): string {
  return `${method} ${shorten(path, 300)}`;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** For `.catch`: turns the failures with these statuses into undefined. */
export function unlessStatus(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof HttpError && statuses.includes(error.status ?? 0)) return undefined;
    throw error;
  };
}
