// The values that follow a secret's name in text: source code, logs, notes, URLs and JSON.
// Every search takes time in proportion to the text.
import { plainName } from "./names.ts";
import type { Mask } from "./shapes.ts";

/** From within a name, that name and its separator, as in `password=`, `"api_key": `, `headers['Cookie'] = `, `token: str = ` or `<secret>`. */
const LABEL =
  /[\w.-]{0,80}(?![\w.-])(?<=([\w.-]{2,80}))(?:(\\{0,7}["']\]?)?([ \t]{0,8}(?:: str =|=>|[:=](?![=:]))[ \t]{0,8})|(?<=<[\w.-]{2,81})(>))/y;
const OPENING_QUOTE = /[rbfu]?(\\{0,7})("""|["'])/y;
const OPENING_BRACKET = /[{[(][\s{[(]{0,80}\\{0,7}["']/y;
/** Punctuation ends it, unless more of a word follows that is not the next name. */
const UNQUOTED_VALUE =
  /(?:(?:Bearer|Basic|Splunk|ApiToken|Token|Digest|NTLM) )?[^\s"'\\&,;<)\]}]*(?:[&,;)\]}](?![\w.-]{1,80}[=:])[^\s"'\\&,;<)\]}]+){0,8}/y;
const REST_OF_LINE = /[^\r\n"'\\]*/y;
/** A call, a subscript or an opening bracket. */
const EXPRESSION = /[[(]?[A-Za-z_.]{1,80}(?:\d{1,2}[a-z_.]{0,40})?[([]|[{[(](?=[\s\]})]|$)/y;
const VARIABLE = /^[a-z]+(?:[_.]+(?:[a-z]+|\d+))+$/;

const PLAIN_WORD = /^[A-Z]?[a-z]{0,15}\.?$/;

const NO_VALUE =
  /^(?:(?:Bearer|Basic|Splunk|ApiToken|Token) )?(?:|none|null|true|false|invalid|required|\*+|\$?\{[\w{}.:]*|\$[A-Z_]+|%s|«redacted»)$/i;
const DATAPATH =
  /^[\w :-]{1,100}:(action_result|custom_function|formatted_data|playbook_output|condition_\d|\*\.)|^(container|playbook_input):\w/;

interface Span {
  start: number;
  end: number;
  /** To put around the mask, so that JSON stays JSON. */
  wrapIn?: string;
}

/** What stands before a value. In `"token": `, the name's closing quote is `"` and the separator is `: `. */
interface Label {
  name: string;
  quote: string;
  separator: string;
}

/** The secrets in one value, and where the search goes on. */
interface Value {
  spans: Span[];
  next: number;
}

/** An empty value, a placeholder or a datapath only says where a secret would come from. */
export function holdsNoSecret(value: string): boolean {
  return value.length < 200 && (NO_VALUE.test(value) || DATAPATH.test(value));
}

/** `hint` finds a part of every name that `isSecret` could accept, so that the rest of the text is passed over quickly. */
export function maskNamedValues(text: string, hint: RegExp, isSecret: (name: string) => boolean, mask: Mask): string {
  let masked = "";
  let copied = 0;
  hint.lastIndex = 0;
  while (hint.test(text)) {
    const match = matchAt(LABEL, text, hint.lastIndex);
    if (!match || !isSecret(match[1] as string)) continue;
    const [, name = "", quote = "", separator = ""] = match;
    const at = LABEL.lastIndex;
    const { spans, next } =
      quotedValue(text, at) ?? bracketedValue(text, at) ?? unquotedValue(text, at, { name, quote, separator });
    for (const { start, end, wrapIn = "" } of spans) {
      if (holdsNoSecret(text.slice(start, end))) continue;
      masked += `${text.slice(copied, start)}${wrapIn}${mask(text.slice(start, end))}${wrapIn}`;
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
function quotedValue(text: string, at: number): Value | undefined {
  const [opening, escapes = "", quote = ""] = matchAt(OPENING_QUOTE, text, at) ?? [];
  if (!opening) return undefined;
  const start = at + opening.length;
  let end = start;
  while (end < text.length && !text.startsWith(escapes + quote, end) && (text[end] !== "\n" || quote.length > 1))
    end += text[end] === "\\" ? escapes.length + 2 : 1;
  return { spans: [{ start, end }], next: end + escapes.length + quote.length };
}

/** Each text between the brackets that is not a key. Only a literal that opens with a text counts, and `{0}` does not. */
function bracketedValue(text: string, at: number): Value | undefined {
  if (!matchAt(OPENING_BRACKET, text, at)) return undefined;
  const spans: Span[] = [];
  let next = at + 1;
  for (let depth = 1; depth > 0 && next < text.length; ) {
    const inner = quotedValue(text, next);
    if (inner && text[inner.next] !== ":") spans.push(...inner.spans);
    depth += Number("{[(".includes(text.charAt(next))) - Number("}])".includes(text.charAt(next)));
    next = inner?.next ?? next + 1;
  }
  return { spans, next };
}

/** With no quotes it may be code or prose, which is left as it is. */
function unquotedValue(text: string, start: number, label: Label): Value {
  // An expression may hold secrets of its own, so the search goes on inside it.
  if (matchAt(EXPRESSION, text, start)) return { spans: [], next: start };
  const isCookieHeader = isHeader(label) && /cookie$/i.test(label.name);
  const value = matchAt(isCookieHeader ? REST_OF_LINE : UNQUOTED_VALUE, text, start)?.[0] ?? "";
  const end = start + value.length;
  if (isProse(label, value) || isCode(label, value)) return { spans: [], next: end };
  const isInJson = label.quote.endsWith('"');
  return { spans: [{ start, end, wrapIn: isInJson ? label.quote : "" }], next: end };
}

/** `Name: `, as in an HTTP header or a sentence. */
function isHeader({ quote, separator }: Label): boolean {
  return quote === "" && separator.includes(":");
}

/** As in `Invalid token: expired`. A password may well be a plain word. */
function isProse(label: Label, value: string): boolean {
  return isHeader(label) && !/pass|pwd/i.test(label.name) && PLAIN_WORD.test(value);
}

/** The value only says where a secret comes from. */
function isCode({ name, quote, separator }: Label, value: string): boolean {
  // password=password
  if (plainName(value) === plainName(name)) return true;
  // get_password:action_result.data
  if (DATAPATH.test(name + separator + value)) return true;
  if (value.length >= 80) return false;
  // "credentials": creds
  if (quote !== "") return VARIABLE.test(value) || /^[a-z]+$/.test(value);
  // api_key = container_api_key
  return separator.startsWith(" ") && VARIABLE.test(value);
}
