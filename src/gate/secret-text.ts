// Secrets inside text: source code, logs, notes, URLs and JSON. Every pattern takes linear time.
import { plainName } from "./secret-names.ts";

export const REDACTED = "«redacted»";

/** Secrets known by their look. The first group, if any, is what leads up to one and stays. */
const SHAPES = new RegExp(
  [
    /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----)(?:[\w+/=\s\\:,]|-(?!-))+/,
    /(:\/\/[^\s:/@"'\\]{0,200}:)[^\s/"'\\]{1,200}(?=@)/,
    /(\b(?:[Bb]earer|Basic|ApiToken) +)(?=[A-Za-z]{0,40}[\d_=+~]|[a-z]{1,40}[A-Z]|[A-Z]{1,40}[a-z]{1,40}[A-Z]|[\w.-]{20})[\w.~+/=-]{8,}/,
    /(\bSplunk +)(?=[\w^.-]{0,40}\d)[\w^.=-]{20,}/,
    /(hooks\.slack\.com\/services\/)[\w/]+/,
    /(\bcurl\b[^\n]{0,200}? (?:-u|--user) +["']?[^\s:]{1,100}:)[^\s"'\\]+/,
    /(--(?:password|token|api-key|secret) +["']?)(?=[a-z]{0,40}[A-Z\d])[^\s"'\\]{4,}/,
    /(\b[Pp]assword (?:is|was|to) +["']?)(?=[A-Za-z]{0,40}[\d!@#$%^&*_-])[^\s"'\\]{6,}/,
    /(?<![\w-])()eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/,
    /\b()(?:soarctl_[0-9a-f]{12}_|soarmcp_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk_live_|sk-ant-|sk-proj-|AIza)[\w-]{20,}/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** A name and its separator, as in `password=`, `"api_key": `, `headers['Cookie'] = ` or `<secret>`. */
const NAMED =
  /(?<![\w.-])([A-Za-z_][\w.-]{1,80})(?:(\\{0,7}["']\]?)?([ \t]{0,8}(?:=>|[:=](?![=:]))[ \t]{0,8})|(?<=<[\w.-]{2,81})(>))/g;
const OPENING_QUOTE = /[rbfu]?(\\{0,7})("""|["'])/y;
const BARE_VALUE = /(?:(?:Bearer|Basic|Splunk|ApiToken|Token|Digest|NTLM) +)?[^\s"'\\&,;<)\]}]*/y;
const REST_OF_LINE = /[^\r\n"'\\]*/y;

const NO_VALUE = /^(|none|null|true|false|invalid|required|\**|\$?\{[\w{}.]*|\$\w+|%s|.*«redacted».*)$/i;
const DATAPATH =
  /^[\w -]{1,100}:(action_result|custom_function|formatted_data|playbook_output|\*\.)|^(container|playbook_input):\w/;
const EXPRESSION = /^([{[(]|[A-Za-z_][\w.]*[([])/;
const VARIABLE = /^[a-z]+([_.]+[a-z]+\d?|_\d+)+$/;

const CARD = /(?<![\w.-])[2-6]\d{3}(?:[ -]?\d){9,15}(?![\w-]|\.\d)/g;

/** An empty value, a placeholder or a datapath only says where a secret would come from. */
export function holdsNoSecret(value: string): boolean {
  return value.length < 200 && (NO_VALUE.test(value) || DATAPATH.test(value));
}

export function maskShapes(text: string, mask: () => string): string {
  return text.replace(SHAPES, (_match, ...groups) => `${groups.find((group) => group !== undefined)}${mask()}`);
}

export function maskNamedValues(text: string, isSecret: (name: string) => boolean, mask: () => string): string {
  let masked = "";
  let copied = 0;
  NAMED.lastIndex = 0;
  for (let match = NAMED.exec(text); match; match = NAMED.exec(text)) {
    if (!isSecret(match[1] as string)) continue;
    const value = quotedValue(text, NAMED.lastIndex) ?? bareValue(text, NAMED.lastIndex, match);
    NAMED.lastIndex = value.end;
    if (value.isCode || holdsNoSecret(text.slice(value.start, value.end))) continue;
    masked += `${text.slice(copied, value.start)}${value.quote}${mask()}${value.quote}`;
    copied = value.end;
  }
  return masked + text.slice(copied);
}

interface Value {
  start: number;
  end: number;
  /** To put around the mask, so that JSON stays JSON. */
  quote: string;
  isCode?: boolean;
}

/** The quotes may be escaped, as in JSON within JSON. One that never closes runs to the end of its line. */
function quotedValue(text: string, at: number): Value | undefined {
  OPENING_QUOTE.lastIndex = at;
  const [, escapes = "", quote] = OPENING_QUOTE.exec(text) ?? [];
  if (!quote) return undefined;
  const start = OPENING_QUOTE.lastIndex;
  let end = start;
  while (end < text.length && !text.startsWith(escapes + quote, end) && (text[end] !== "\n" || quote.length > 1))
    end += text[end] === "\\" ? escapes.length + 2 : 1;
  return { start, end: Math.min(end, text.length), quote: "" };
}

function bareValue(text: string, start: number, [, name = "", quote = "", separator = ""]: RegExpExecArray): Value {
  const pattern = /cookie$/i.test(name) && quote === "" && separator.includes(":") ? REST_OF_LINE : BARE_VALUE;
  pattern.lastIndex = start;
  const value = pattern.exec(text)?.[0] ?? "";
  const looksLikeCode = quote !== "" || separator.startsWith(" ");
  const isProse =
    quote === "" && separator.includes(":") && !/pass|pwd/i.test(name) && /^[A-Z]?[a-z]{0,15}\.?$/.test(value);
  const expression = EXPRESSION.exec(value)?.[0];
  const isCode = isProse || plainName(value) === plainName(name) || (looksLikeCode && VARIABLE.test(value));
  if (expression) return { start, end: start, quote: "", isCode: true };
  return { start, end: start + value.length, quote: quote.endsWith('"') ? quote : "", isCode };
}

export function maskCards(text: string, mask: () => string): string {
  return text.replace(CARD, (number) => (passesLuhn(number.replace(/\D/g, "")) ? mask() : number));
}

function passesLuhn(digits: string): boolean {
  const terms = [...digits].reverse().map((digit, at) => Number(digit) * (at % 2 === 0 ? 1 : 2));
  return terms.reduce((sum, term) => sum + (term > 9 ? term - 9 : term), 0) % 10 === 0;
}
