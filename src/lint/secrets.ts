// Finds credentials in text and in graphs. Nothing that is found here may be printed.

import type { JsonObject } from "../platform/json.ts";
import { parseDatapath } from "../playbook/datapath.ts";
import type { JsonPath } from "../playbook/json.ts";
import { once } from "./once.ts";
import type { Files } from "./rule.ts";

export interface Secret {
  /** Such as "an AWS access key". */
  kind: string;
  value: string;
  offset: number;
}

const SHORTEST = 6;
const SECRET_NAME =
  "(?:passw(?:or)?d|passphrase|_pass|pwd|secret|token|api[-_ ]?key|(?:access|secret|private|auth)[-_]?key)";
const NAMES_A_SECRET = new RegExp(`${SECRET_NAME}$`, "i");

/** Each pattern's first group, or else its whole match, is the secret. */
const PATTERNS: [kind: string, pattern: RegExp][] = [
  ["a private key", /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]|["'+])*[\w+/=:,\s\\-]{16,}/g],
  ["an AWS access key", /\b(?:AKIA|ASIA)[0-9A-Z]{16}\b/g],
  ["a Slack token", /\bxox[abeprs]-[\w-]{10,}|\bxapp-\d-[\w-]{10,}/g],
  ["a Slack webhook", /hooks\.slack\.com\/services\/(T\w+\/B\w+\/\w{16,})/g],
  ["a GitHub token", /\bgh[pousr]_\w{30,}|\bgithub_pat_\w{30,}/g],
  ["a GitLab token", /\bglpat-[\w-]{20,}/g],
  ["a Google API key", /\bAIza[\w-]{35}/g],
  ["a JSON web token", /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{8,}/g],
  ["an authorization header", /\b(?:Bearer|Basic|Splunk) ((?=[\w.~+/=-]{0,200}(?:\d|[a-z][A-Z]{2}))[\w.~+/=-]{20,})/g],
];
/** These show only by their surroundings, so the value must look like a secret too. */
const GUESSES: [kind: string, pattern: RegExp][] = [
  ["a password in a URL", /:\/\/[^\s:/@"']{1,100}:([^\s/@"']{4,200})@/g],
  ["a password or key", new RegExp(`${SECRET_NAME}["']?\\]? {0,20}[:=] {0,20}[bur]?["']([^"'\\n]{6,200})["']`, "gi")],
  ["a password or key", new RegExp(`${SECRET_NAME}", "value": "([^"\\n]{6,200})"`, "gi")],
  ["a password or key", new RegExp(`[?&]\\w{0,20}${SECRET_NAME}=([\\w.~+/%-]{12,})`, "gi")],
];
/** Text without any of these needs no closer look. */
const HINT =
  /PRIVATE KEY|A[KS]IA|xox|xapp-|hooks\.slack|gh[pousr]_|github_pat|glpat|AIza|eyJ|Bearer |Basic |Splunk \w*\d|:\/\/[^/]{0,300}@/;
const NAME_HINT = new RegExp(SECRET_NAME, "i");
const PLACEHOLDER = /[{}<>\s]|^[$%]|^(.)\1*$|\*{3}|x{5}|your|changeme|placeholder|redacted|^(none|null|true|false)$/i;

/** Identifiers, paths and prose name a secret; they are not one. */
function looksSecret(value: string): boolean {
  if (value.length < SHORTEST || PLACEHOLDER.test(value) || parseDatapath(value)) return false;
  return !/^(https?:)?\/|^[a-z]+([_.][a-z]+)+$|^[A-Z]+(_[A-Z]+)+$/.test(value) && !NAMES_A_SECRET.test(value);
}

export function secretsIn(text: string): Secret[] {
  if (text.length < 2 * SHORTEST || !(HINT.test(text) || NAME_HINT.test(text))) return [];
  const matches = ([kind, pattern]: (typeof PATTERNS)[number]) =>
    [...text.matchAll(pattern)].map((match) => ({ kind, value: match[1] ?? match[0], offset: match.index }));
  const guessed = GUESSES.flatMap(matches).filter(({ value }) => looksSecret(value));
  const seen = new Set<string>();
  return [...PATTERNS.flatMap(matches), ...guessed].filter(({ value }) => !seen.has(value) && seen.add(value));
}

/** What the editor copies from apps and functions, or makes up by itself. */
const NOT_TYPED = new Set([
  "edges",
  "utilities",
  "requiredParameters",
  "conditionKey",
  "comparisonKey",
  "connectorId",
  "functionName",
]);

/** The secrets in the strings of a playbook's or function's `.json`, code included, and under keys such as `password`. */
export const secretsInJson = once(({ playbook, document }: Files) => {
  const found: (Secret & { path: JsonPath })[] = [];
  const path: string[] = [];
  const inString = (value: string, name: string) => {
    const secrets = secretsIn(value);
    if (secrets.length === 0 && NAMES_A_SECRET.test(name) && looksSecret(value))
      secrets.push({ kind: "a password or key", value, offset: 0 });
    for (const secret of secrets) found.push({ ...secret, path: [...path] });
  };
  const visit = (holder: JsonObject, above: string) => {
    for (const key in holder) {
      const value = holder[key];
      const isText = typeof value === "string" && value.length >= SHORTEST;
      if (!(isText || (typeof value === "object" && value !== null)) || NOT_TYPED.has(key)) continue;
      // A value may be named by its list, by the parameter or input that holds it, or by the `name` beside it.
      const isNamedAbove = Array.isArray(holder) || key === "datapaths" || key === "template";
      const name = isNamedAbove ? above : key === "value" || key === "default" ? String(holder.name) : key;
      path.push(key);
      if (isText) inString(value, name);
      else visit(value as JsonObject, name);
      path.pop();
    }
  };
  visit(playbook ?? document ?? {}, "");
  return found;
});

export function withoutSecrets(text: string, secrets: Secret[]): string {
  return secrets.reduce((rest, { value }) => rest.replaceAll(value, "[hidden]"), text);
}
