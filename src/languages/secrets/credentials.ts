// Finds what is surely a credential, to report it. Redaction hides more, since a false hit costs less there.
import { CREDENTIAL_NAME } from "./names.ts";

export interface Secret {
  /** Such as "an AWS access key". */
  kind: string;
  value: string;
  offset: number;
}

/** Whether a value only points to data, as a datapath does. */
type IsReference = (value: string) => boolean;

export const SHORTEST = 6;
const NAMES_A_SECRET = new RegExp(`${CREDENTIAL_NAME}$`, "i");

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
  [
    "a password or key",
    new RegExp(`${CREDENTIAL_NAME}["']?\\]? {0,20}[:=] {0,20}[bur]?["']([^"'\\n]{6,200})["']`, "gi"),
  ],
  ["a password or key", new RegExp(`${CREDENTIAL_NAME}", "value": "([^"\\n]{6,200})"`, "gi")],
  ["a password or key", new RegExp(`[?&]\\w{0,20}${CREDENTIAL_NAME}=([\\w.~+/%-]{12,})`, "gi")],
];
/** Text without any of these needs no closer look. */
const HINT =
  /PRIVATE KEY|A[KS]IA|xox|xapp-|hooks\.slack|gh[pousr]_|github_pat|glpat|AIza|eyJ|Bearer |Basic |Splunk \w*\d|:\/\/[^/]{0,300}@/;
const NAME_HINT = new RegExp(CREDENTIAL_NAME, "i");
const PLACEHOLDER = /[{}<>\s]|^[$%]|^(.)\1*$|\*{3}|x{5}|your|changeme|placeholder|redacted|^(none|null|true|false)$/i;

/** Identifiers, paths and prose name a secret; they are not one. */
function looksSecret(value: string, isReference: IsReference): boolean {
  if (value.length < SHORTEST || PLACEHOLDER.test(value) || isReference(value)) return false;
  return !/^(https?:)?\/|^[a-z]+([_.][a-z]+)+$|^[A-Z]+(_[A-Z]+)+$/.test(value) && !NAMES_A_SECRET.test(value);
}

export function credentialsIn(text: string, isReference: IsReference): Secret[] {
  if (text.length < 2 * SHORTEST || !(HINT.test(text) || NAME_HINT.test(text))) return [];
  const matches = ([kind, pattern]: (typeof PATTERNS)[number]) =>
    [...text.matchAll(pattern)].map((match) => ({ kind, value: match[1] ?? match[0], offset: match.index }));
  const guessed = GUESSES.flatMap(matches).filter(({ value }) => looksSecret(value, isReference));
  const seen = new Set<string>();
  return [...PATTERNS.flatMap(matches), ...guessed].filter(({ value }) => !seen.has(value) && seen.add(value));
}

/** A whole value that is a credential by the name of its field. */
export function credentialUnder(name: string, value: string, isReference: IsReference): Secret[] {
  return NAMES_A_SECRET.test(name) && looksSecret(value, isReference)
    ? [{ kind: "a password or key", value, offset: 0 }]
    : [];
}
