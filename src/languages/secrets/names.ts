// Whether the name of a field says that its value is a secret. Names are compared in lower case, letters and digits only.

/** Endings of names that mean a credential beyond doubt. */
export const CREDENTIAL_NAME =
  "(?:passw(?:or)?d|passphrase|_pass|pwd|secret|token|api[-_ ]?key|(?:access|secret|private|auth)[-_]?key)";

/** Enough to hide a value, though not to report it. */
const LIKELY_SECRET =
  /passcode|passwort|kennwort|credential|bearer|certificate|authorization|cookie|authcode|connectionstring|(app|session|priv|ssh|master|license|signing|encryption|shared)key|^(auth|pass|creds|pw|psk|sig)$/;

const SECRET = new RegExp(`${CREDENTIAL_NAME}|${LIKELY_SECRET.source}`);

/** Every secret's name holds one of these. */
const SECRET_HINT =
  /pass(?: (?:phrase|word|code))?|pw|psk|(?:secret|token)(?: value)?|cred|bearer|cert|auth(?: code)?|cookie|connection ?string|connection[_.-]|key|kennwort|sig\b/gi;

/** A word of its own, so that `monkey` and `hotkey` are left alone. */
const ENDS_IN_KEY = /[\W_](key|Key|KEY|pass|Pass|PASS|pw|PW|psk|PSK)_*$|[a-z0-9](Key|Pass|Pw)$/;

/** What is said about a secret is no secret. */
const ABOUT_A_SECRET =
  /^(has(?!h)|requires)|(types?|expiry|expiration|expires|expiresat|names?|count|length|required|lastset|url|uri|endpoint|path|file|policy|status|enabled|elevation|time|date|issuer|subject|serialnumber|thumbprint|fingerprint|tokenid|keyid|tokenization|(next|page|continuation)token)$/;

/** Keys of records and of evidence, which open nothing. */
const ORDINARY_KEY =
  /(^|threat|condition|comparison|sort|primary|foreign|cache|group|row|partition|idempotency|cef|registry|reg|sub|public|pub|host|issue|project|object|tag|run|data|field|filter|parameter|result)key$/;

const FILE_NAME = /\.(json|py|ya?ml|tgz)$/;

const KNOWN_NAMES = new Map<string, boolean>();
const MAX_KNOWN_NAMES = 10_000;

export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, "");
}

export interface NamePatterns {
  /** Finds a part of every secret's name. */
  hint: RegExp;
  /** Matches a name that ends in one of the operator's words, however it is cased or punctuated. */
  further?: RegExp;
}

/** `furtherWords` also make a field's name a secret's. */
export function namePatterns(furtherWords: string[]): NamePatterns {
  const words = furtherWords.map((word) => [...plainName(word)].join("[^a-z0-9]?")).filter(Boolean);
  if (words.length === 0) return { hint: SECRET_HINT };
  return {
    hint: new RegExp([SECRET_HINT.source, ...words].join("|"), "gi"),
    further: new RegExp(`(?:${words.join("|")})$`, "i"),
  };
}

export function isSecretName(name: string): boolean {
  let isSecret = KNOWN_NAMES.get(name);
  if (isSecret === undefined) {
    const plain = plainName(name);
    isSecret =
      !ABOUT_A_SECRET.test(plain) &&
      !FILE_NAME.test(name) &&
      (SECRET.test(plain) || (ENDS_IN_KEY.test(name) && !ORDINARY_KEY.test(plain)));
    if (KNOWN_NAMES.size < MAX_KNOWN_NAMES && name.length < 100) KNOWN_NAMES.set(name, isSecret);
  }
  return isSecret;
}
