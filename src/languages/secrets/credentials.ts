// Finds what is surely a credential, to report it. Redaction hides more, since a false hit costs less there.
import { CREDENTIAL_NAME } from "./names.ts";
import { ANY_SHAPE, patternOf, SHAPES } from "./shapes.ts";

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

const PASSWORD = "a password or key";

const SHAPE_PATTERNS = SHAPES.map((shape) => ({ ...shape, pattern: patternOf([shape]) }));

/** A literal in code, in JSON or in a query string, given to a credential's name. The group is the value. */
const ASSIGNMENTS = [
  `${CREDENTIAL_NAME}["']?\\]? {0,20}[:=] {0,20}[bur]?["']([^"'\\n]{6,200})["']`,
  `${CREDENTIAL_NAME}", "value": "([^"\\n]{6,200})"`,
  `[?&]\\w{0,20}${CREDENTIAL_NAME}=([\\w.~+/%-]{12,})`,
].map((source) => new RegExp(source, "gi"));
const NAME_HINT = new RegExp(CREDENTIAL_NAME, "i");
const PLACEHOLDER = /[{}<>\s]|^[$%]|^(.)\1*$|\*{3}|x{5}|your|changeme|placeholder|redacted|^(none|null|true|false)$/i;

/** Identifiers, paths and prose name a secret; they are not one. */
function looksSecret(value: string, isReference: IsReference): boolean {
  if (value.length < SHORTEST || PLACEHOLDER.test(value) || isReference(value)) return false;
  return !/^(https?:)?\/|^[a-z]+([_.][a-z]+)+$|^[A-Z]+(_[A-Z]+)+$/.test(value) && !NAMES_A_SECRET.test(value);
}

export function credentialsIn(text: string, isReference: IsReference): Secret[] {
  if (text.length < 2 * SHORTEST) return [];
  const [hasShape, hasName] = [text.search(ANY_SHAPE) >= 0, NAME_HINT.test(text)];
  if (!hasShape && !hasName) return [];
  const found = new Map<string, Secret>();
  const add = (kind: string, value: string, offset: number) =>
    found.has(value) || found.set(value, { kind, value, offset });
  for (const { kind, pattern, report } of hasShape ? SHAPE_PATTERNS : []) {
    if (report === "never") continue;
    for (const { 0: match, 1: before = "", index } of text.matchAll(pattern)) {
      const value = match.slice(before.length);
      if (report === "if-password-like" ? looksSecret(value, isReference) : report.test(value)) add(kind, value, index);
    }
  }
  for (const pattern of hasName ? ASSIGNMENTS : []) {
    for (const { 1: value = "", index } of text.matchAll(pattern))
      if (looksSecret(value, isReference)) add(PASSWORD, value, index);
  }
  return [...found.values()];
}

/** A whole value that is a credential by the name of its field. */
export function credentialUnder(name: string, value: string, isReference: IsReference): Secret[] {
  return NAMES_A_SECRET.test(name) && looksSecret(value, isReference) ? [{ kind: PASSWORD, value, offset: 0 }] : [];
}
