// Secrets inside text: source code, logs, notes, URLs and JSON. Every search takes time in proportion to the text.
import { plainName } from "./secret-names.ts";

export const REDACTED = "«redacted»";

/** Secrets known by their look. Each pattern's one group is what leads up to the secret, and stays. */
const SHAPES = new RegExp(
  [
    /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----)(?:[\w+/=\s\\:,]|-(?!-)){1,20000}/,
    /(:\/\/[^\s:/@"'\\]{0,200}:)[^\s/"'\\«]{1,200}(?=@)/,
    /(\b(?:[Bb]earer|Basic|ApiToken) )(?=[A-Za-z]{0,40}(?:[\d_=+~]|[a-z][A-Z])|[\w.-]{20})[\w.~+/=-]{8,}/,
    /(\bSplunk )(?=[\w^.-]{0,40}\d)[\w^.=-]{20,}/,
    /(hooks\.slack\.com\/services\/)[\w/]+/,
    /(\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]{1,100}:)[^\s"'\\«]+/,
    /(--(?:password|token|api-key|secret) ["']?)(?=[a-z]{0,40}[A-Z\d])[^\s"'\\]{4,}/,
    /(\b[Pp]assword (?:is|was|to) ["']?)(?=[A-Za-z]{0,40}[\d!@#$%^&*_-])[^\s"'\\]{6,}/,
    /(?<![\w-])()eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/,
    /\b()(?:soarctl_[0-9a-f]{12}_|soarmcp_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk_live_|sk-ant-|sk-proj-|AIza)[\w-]{20,}/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** From within a name, that name and its separator, as in `password=`, `"api_key": `, `headers['Cookie'] = `, `token: str = ` or `<secret>`. */
const NAMED =
  /[\w.-]{0,80}(?![\w.-])(?<=([\w.-]{2,80}))(?:(\\{0,7}["']\]?)?([ \t]{0,8}(?:: str =|=>|[:=](?![=:]))[ \t]{0,8})|(?<=<[\w.-]{2,81})(>))/y;
const OPENING_QUOTE = /[rbfu]?(\\{0,7})("""|["'])/y;
const OPENING_BRACKET = /[{[(][\s{[(]{0,80}\\{0,7}["']/y;
/** Punctuation ends it, unless more of a word follows that is not the next name. */
const BARE_VALUE =
  /(?:(?:Bearer|Basic|Splunk|ApiToken|Token|Digest|NTLM) )?[^\s"'\\&,;<)\]}]*(?:[&,;)\]}](?![\w.-]{1,80}[=:])[^\s"'\\&,;<)\]}]+){0,8}/y;
const REST_OF_LINE = /[^\r\n"'\\]*/y;
const EXPRESSION = /[[(]?[A-Za-z_.]{1,80}(?:\d{1,2}[a-z_.]{0,40})?[([]|[{[(](?=[\s\]})]|$)/y;
const VARIABLE = /^[a-z]+(?:[_.]+(?:[a-z]+|\d+))+$/;

const NO_VALUE =
  /^(?:(?:Bearer|Basic|Splunk|ApiToken|Token) )?(?:|none|null|true|false|invalid|required|\*+|\$?\{[\w{}.:]*|\$[A-Z_]+|%s|«redacted»)$/i;
const DATAPATH =
  /^[\w :-]{1,100}:(action_result|custom_function|formatted_data|playbook_output|condition_\d|\*\.)|^(container|playbook_input):\w/;

const CARD = /(?<![\w.-])[2-6]\d{3}(?:[ -]?\d){9,15}(?![\w-]|\.\d)/g;

/** Gives what stands in for a secret. */
type Mask = (secret: string) => string;

interface Span {
  start: number;
  end: number;
  /** To put around the mask, so that JSON stays JSON. */
  quote?: string;
}

/** The secrets in one value, and where the search goes on. */
interface Finding {
  spans: Span[];
  next: number;
}

/** An empty value, a placeholder or a datapath only says where a secret would come from. */
export function holdsNoSecret(value: string): boolean {
  return value.length < 200 && (NO_VALUE.test(value) || DATAPATH.test(value));
}

export function maskShapes(text: string, mask: Mask): string {
  return text.replace(SHAPES, (match, ...groups) => {
    const lead: string = groups.find((group) => group !== undefined);
    return lead + mask(match.slice(lead.length));
  });
}

/** `hint` finds a part of every name that `isSecret` could accept, so that the rest of the text is passed over quickly. */
export function maskNamedValues(text: string, hint: RegExp, isSecret: (name: string) => boolean, mask: Mask): string {
  let masked = "";
  let copied = 0;
  hint.lastIndex = 0;
  while (hint.test(text)) {
    const match = matchAt(NAMED, text, hint.lastIndex);
    if (!match || !isSecret(match[1] as string)) continue;
    const at = NAMED.lastIndex;
    const { spans, next } = quoted(text, at) ?? collection(text, at) ?? bare(text, at, match);
    for (const { start, end, quote = "" } of spans) {
      if (holdsNoSecret(text.slice(start, end))) continue;
      masked += `${text.slice(copied, start)}${quote}${mask(text.slice(start, end))}${quote}`;
      copied = end;
    }
    hint.lastIndex = next;
  }
  return masked + text.slice(copied);
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The quotes may be escaped, as in JSON within JSON. One that never closes runs to the end of its line. */
function quoted(text: string, at: number): Finding | undefined {
  const [opening, escapes = "", quote = ""] = matchAt(OPENING_QUOTE, text, at) ?? [];
  if (!opening) return undefined;
  const start = at + opening.length;
  let end = start;
  while (end < text.length && !text.startsWith(escapes + quote, end) && (text[end] !== "\n" || quote.length > 1))
    end += text[end] === "\\" ? escapes.length + 2 : 1;
  return { spans: [{ start, end }], next: end + escapes.length + quote.length };
}

/** Each text between the brackets that is not a key. Only a literal that opens with a text counts, and `{0}` does not. */
function collection(text: string, at: number): Finding | undefined {
  if (!matchAt(OPENING_BRACKET, text, at)) return undefined;
  const spans: Span[] = [];
  let next = at + 1;
  for (let depth = 1; depth > 0 && next < text.length; ) {
    const inner = quoted(text, next);
    if (inner && text[inner.next] !== ":") spans.push(...inner.spans);
    depth += Number("{[(".includes(text.charAt(next))) - Number("}])".includes(text.charAt(next)));
    next = inner?.next ?? next + 1;
  }
  return { spans, next };
}

/** With no quotes it may be code or prose, which is left as it is. */
function bare(text: string, start: number, [, name = "", quote = "", separator = ""]: RegExpExecArray): Finding {
  if (matchAt(EXPRESSION, text, start)) return { spans: [], next: start };
  const isHeader = quote === "" && separator.includes(":");
  const value = matchAt(isHeader && /cookie$/i.test(name) ? REST_OF_LINE : BARE_VALUE, text, start)?.[0] ?? "";
  const isProse = isHeader && !/pass|pwd/i.test(name) && /^[A-Z]?[a-z]{0,15}\.?$/.test(value);
  const isAssigned = quote !== "" || separator.startsWith(" ");
  const isVariable =
    value.length < 80 && ((isAssigned && VARIABLE.test(value)) || (quote !== "" && /^[a-z]+$/.test(value)));
  const isCode = isVariable || DATAPATH.test(name + separator + value) || plainName(value) === plainName(name);
  const end = start + value.length;
  return { spans: isProse || isCode ? [] : [{ start, end, quote: quote.endsWith('"') ? quote : "" }], next: end };
}

export function maskCards(text: string, mask: Mask): string {
  return text.replace(CARD, (number) => (passesLuhn(number.replace(/\D/g, "")) ? mask(number) : number));
}

function passesLuhn(digits: string): boolean {
  const terms = [...digits].reverse().map((digit, at) => Number(digit) * (at % 2 === 0 ? 1 : 2));
  return terms.reduce((sum, term) => sum + (term > 9 ? term - 9 : term), 0) % 10 === 0;
}
