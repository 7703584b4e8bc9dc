// The one table of secrets that are known by their look. Redaction hides them, and `check` reports the sure ones.

/** Its patterns capture no groups, and bound their gaps, so that a search takes time in proportion to the text. */
export interface Shape {
  /** Such as "an AWS access key". */
  kind: string;
  /** What leads up to the secret, and stays in sight. With none, the secret starts a word. */
  before?: RegExp;
  secret: RegExp;
  /** What a secret must match to be reported; or it must look like a password; or it is only hidden. */
  report: RegExp | "if-password-like" | "never";
  /** It names a credential and opens nothing. Events keep it, since analysts trace by it; a playbook should not hold it. */
  isEvidence?: true;
}

/** Gives what stands in for a secret. */
export type Mask = (secret: string) => string;

/** `github_pat_for_the_build` is a variable. */
const NOT_A_VARIABLE = /^(?![a-z]+(?:_[a-z]+){3,}$)/;

const token = (kind: string, secret: RegExp): Shape => ({ kind, secret, report: NOT_A_VARIABLE });

export const SHAPES: Shape[] = [
  {
    kind: "a private key",
    // In source code the first line may be a string of its own.
    before:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----(?:(?:\s|\\[rn]){0,9}["'](?:[\s"'+]|\\[rn]){0,200}(?=[\w+/=][\w+/=:, -]{15}))?/,
    secret: /(?:[\w+/=\s\\:,]|-(?!-)){1,20000}/,
    report: /^.{16}/s,
  },
  { ...token("an AWS access key", /A[KS]IA[0-9A-Z]{16}\b/), isEvidence: true },
  token("a Slack token", /(?:xox[abeprs]|xapp-\d)-[\w-]{10,}/),
  { kind: "a Slack webhook", before: /hooks\.slack\.com\/services\//, secret: /[\w/]+/, report: /^T\w+\/B\w+\/\w{16}/ },
  token("a GitHub token", /(?:gh[pousr]|github_pat)_[\w-]{20,}/),
  token("a GitLab token", /glpat-[\w-]{20,}/),
  token("a Google API key", /AIza[\w-]{20,}/),
  token("a Stripe key", /sk_live_[\w-]{20,}/),
  token("an Anthropic key", /sk-ant-[\w-]{20,}/),
  token("an OpenAI key", /sk-proj-[\w-]{20,}/),
  token("an MCP server's token", /(?:soarctl_[0-9a-f]{12}|soarmcp)_[\w-]{20,}/),
  { kind: "a JSON web token", secret: /eyJ(?<!-eyJ)[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*/, report: /\.[\w-]{8,}$/ },
  {
    kind: "an authorization header",
    before: /\b(?:[Bb]earer|Basic|ApiToken) /,
    secret:
      /(?=[A-Za-z]{0,40}(?:[\d_=+~]|[a-z][A-Z])|[\w.-]{20}|(?=[\w.~+/=-]{20})[\w.~+/=-]{0,200}(?:\d|[a-z][A-Z]{2}))[\w.~+/=-]{8,}/,
    report: /^(?=.{20}).{0,200}(?:\d|[a-z][A-Z]{2})/,
  },
  {
    kind: "an authorization header",
    before: /\bSplunk /,
    secret: /(?=[\w^.-]{0,40}\d)[\w^.=-]{20,}/,
    report: NOT_A_VARIABLE,
  },
  {
    kind: "a password in a URL",
    before: /:\/\/[^\s:/@"']{0,200}:/,
    secret: /[^\s/"'\\«]{1,200}(?=@)/,
    report: "if-password-like",
  },
  {
    kind: "a password in a command",
    before: /\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]{1,100}:/,
    secret: /[^\s"'\\«]+/,
    report: "if-password-like",
  },
  {
    kind: "a password in a command",
    before: /--(?:password|token|api-key|secret) ["']?/,
    secret: /(?=[a-z]{0,40}[A-Z\d])[^\s"'\\]{4,}/,
    report: "if-password-like",
  },
  {
    kind: "a password in a command",
    before: /ConvertTo-SecureString (?:-AsPlainText |-Force |-String ){0,3}\\?["']?/,
    secret: /(?![-$])[^\s"'\\«]{4,}/,
    report: "never",
  },
  {
    kind: "a password in a command",
    before: /\b(?:sshpass -p ?|mysql(?:dump)? [^\n]{0,200}?(?<= )-p|net(?:\.exe)? user [^\s/]{1,100} )["']?/,
    secret: /(?![/*$])(?=[a-z]{0,40}[^\sa-z])[^\s"'\\«]{4,}/,
    report: "never",
  },
  {
    kind: "a password in a sentence",
    before: /\b[Pp]assword (?:is|was|to) ["']?/,
    secret: /(?=[A-Za-z]{0,40}[\d!@#$%^&*_-])[^\s"'\\]{6,}/,
    report: "never",
  },
];

/** Matches any of the shapes in one pass. The one group that takes part is what leads up to the secret. */
export function patternOf(shapes: Shape[]): RegExp {
  const led = shapes.flatMap(({ before, secret }) => (before ? `(${before.source})(?:${secret.source})` : []));
  const words = shapes.flatMap(({ before, secret }) => (before ? [] : secret.source));
  return new RegExp([...led, ...(words.length > 0 ? [`\\b()(?:${words.join("|")})`] : [])].join("|"), "g");
}

export const ANY_SHAPE = patternOf(SHAPES);

const ANY_BUT_EVIDENCE = patternOf(SHAPES.filter(({ isEvidence }) => !isEvidence));

export function maskShapes(text: string, mask: Mask, withEvidence = false): string {
  return text.replace(withEvidence ? ANY_SHAPE : ANY_BUT_EVIDENCE, (match, ...groups) => {
    const before: string = groups.find((group) => group !== undefined);
    return before + mask(match.slice(before.length));
  });
}
