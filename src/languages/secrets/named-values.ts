// The values that follow a secret's name in text: source code, commands, logs, notes, URLs and JSON.
// Every search takes time in proportion to the text.
import { type Label, labelAt, matchAt } from "./labels.ts";
import { plainName } from "./names.ts";
import type { Mask } from "./shapes.ts";

const OPENING_QUOTE = /[rbfu]?(\\{0,7})("""|["'`]|&quot;)/y;
const OPENING_BRACKET = /[{[(][\s{[(]{0,80}\\{0,7}["']/y;
/** What follows the closing quote of a string in code, as in `"token=" + token`. */
const AFTER_A_STRING = /["'](?: ?[+%,)\]}]|\.\w+\(|:?$)|`/my;
const NEXT_LINE = /(?:[|>]-?)?(?:\r?\n|(?:\\r)?\\n)[ \t]*/y;

/** It runs to a space, or to what ends it in a query string, in markup or in a string around it. */
const WORD =
  /(?:\\\\|(?![&,;][\w.-]{1,80}[=:]|[&;]&|&(?:quot|amp|lt|#\d+);|<\/|<br|\\[nrt]|\\{0,7}["'`](?![\w!@#$^&*-]))\S){0,20000}/y;
const CLOSING_PUNCTUATION = /[,;)\]}]{1,20}(?:(?<=\)):)?$/;
const REST_OF_LINE = /[^\r\n"'\\]*/y;
/** Up to a comment or the next name. */
const FURTHER_WORDS = /(?: (?![#(]|[\w.-]{1,80}[=:])[^\s"'`\\<]+){0,12}/y;
/** An authorization scheme, under any name, before its credential. */
const SCHEME = /[A-Za-z][A-Za-z\d_-]{0,30}[ \t]+(?=\S)/y;
const KNOWN_SCHEME = /^(?:Bearer|Basic|Splunk|ApiToken|Token|Digest|NTLM|Negotiate)\s+/i;
/** As in `Digest username="a", response="b"`. */
const SCHEME_PARAMETERS =
  /(?:[\w-]{1,40}=(?:\\{0,7}"[^"\r\n\\]{1,2000}\\{0,7}"|[^\s"',\\]+)(?:[,;] ?(?=[\w-]{1,40}=))?){1,20}/y;

/** A call or a subscript whose first argument is code too, unlike that of `Pa(55w0rd`; or an opening bracket. */
const EXPRESSION =
  /[[(]?(?![A-Z][a-z]{0,2}[([])[A-Za-z_.]{1,80}(?:\d{1,2}[a-z_.]{0,40})?[([](?:\s|$|[rbfu]?\\*["']|[{[(*:]|(?:-?\d{1,4}|[A-Za-z_.]{1,80}(?:\d{1,2}[a-z_.]{0,40}\d?)?)?(?:[,:=([ ]|[)\]](?![\w!@#$^&])))|[{[(](?=[\s\]})]|$)/y;
const VARIABLE = /^[a-z]+(?:[_.]+(?:[a-z]+|\d+))+$/;
const PLAIN_WORD = /^[A-Z]?[a-z]{0,15}[.:!?]?$/;
/** Letters and digits mixed, or cases, as words and dates are not. */
const LOOKS_RANDOM = /^(?!\d{4}-\d\d-)(?=.{6}).{0,200}?(?:\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]{2}|[a-z][A-Z][a-z]?[A-Z])/;

const NO_VALUE = /^(?:|none|null|true|false|invalid|required|\*+|\$[A-Z_:]+|%s|«redacted(?:#\d+)?»)$/i;
const PLACEHOLDER = /^\$?\{(?!.*\d[A-Za-z])[\w{}.:]*$/;
const DATAPATH =
  /^[\w :-]{1,100}:(action_result|custom_function|formatted_data|playbook_output|condition_\d|\*\.)|^(container|playbook_input):\w/;

interface Span {
  start: number;
  end: number;
  /** To put around the mask, so that JSON stays JSON. */
  wrapIn?: string;
}

/** The secrets in one value, and where the search goes on. */
interface Value {
  spans: Span[];
  next: number;
}

/** An empty value, a placeholder or a datapath only says where a secret would come from. */
export function holdsNoSecret(value: string): boolean {
  if (value.length >= 200) return false;
  const bare = value.replace(KNOWN_SCHEME, "").replace(/^[A-Za-z-]{1,30} (?=[{%$«])/, "");
  return NO_VALUE.test(bare) || PLACEHOLDER.test(bare) || DATAPATH.test(value);
}

/** `hint` finds a part of every name that `isSecret` could accept, so that the rest of the text is passed over quickly. */
export function maskNamedValues(text: string, hint: RegExp, isSecret: (name: string) => boolean, mask: Mask): string {
  let masked = "";
  let copied = 0;
  hint.lastIndex = 0;
  while (hint.test(text)) {
    const label = labelAt(text, hint.lastIndex, isSecret);
    if (!label) continue;
    const { spans, next } = valueAfter(text, label);
    for (const { start, end, wrapIn = "" } of spans) {
      if (holdsNoSecret(text.slice(start, end))) continue;
      masked += `${text.slice(copied, start)}${wrapIn}${mask(text.slice(start, end))}${wrapIn}`;
      copied = end;
    }
    hint.lastIndex = next;
  }
  return masked + text.slice(copied);
}

function valueAfter(text: string, label: Label): Value {
  const lineBreak = matchAt(NEXT_LINE, text, label.end)?.[0];
  const at = label.end + (lineBreak?.length ?? 0);
  const isDoubtful = label.form === "loose" || (lineBreak !== undefined && label.quote === "");
  if (closesAString(text, at, label)) return { spans: [], next: at };
  const value = quotedValue(text, at) ?? bracketedValue(text, at) ?? unquotedValue(text, at, label);
  if (!isDoubtful) return value;
  // Only the value's own look can tell it from the next statement, or from a word of a sentence.
  const spans = value.spans.filter(({ start, end }) => looksRandom(text.slice(start, end)));
  return spans.length > 0 ? { ...value, spans } : { spans, next: label.end };
}

function looksRandom(value: string): boolean {
  return LOOKS_RANDOM.test(value) && !VARIABLE.test(value) && !/\s/.test(value);
}

function lineBefore(text: string, at: number): string {
  const before = text.slice(Math.max(0, at - 200), at);
  return before.slice(before.lastIndexOf("\n") + 1);
}

function closesAString(text: string, at: number, { quote }: Label): boolean {
  if (quote !== "" || !matchAt(AFTER_A_STRING, text, at)) return false;
  return lineBefore(text, at).split(text.charAt(at)).length % 2 === 0;
}

/** The quotes may be escaped, as in JSON within JSON. One that never closes runs to the end of its line. */
function quotedValue(text: string, at: number): Value | undefined {
  const [opening, escapes = "", quote = ""] = matchAt(OPENING_QUOTE, text, at) ?? [];
  if (!opening) return undefined;
  const start = at + opening.length;
  let end = start;
  while (end < text.length && !text.startsWith(escapes + quote, end) && (text[end] !== "\n" || quote === '"""'))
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
  const value = unquotedText(text, start, label);
  const end = start + value.length;
  if (isProse(label, value) || isCode(label, value)) return { spans: [], next: end };
  const isInJson = label.quote.endsWith('"');
  return { spans: [{ start, end, wrapIn: isInJson ? label.quote : "" }], next: end };
}

function unquotedText(text: string, start: number, label: Label): string {
  const from = (pattern: RegExp, at: number) => matchAt(pattern, text, at)?.[0] ?? "";
  const wordAt = (at: number) => from(WORD, at).replace(CLOSING_PUNCTUATION, "");
  const isHeader = label.form === "header";
  if (isHeader && /cookie$/i.test(label.name)) return from(REST_OF_LINE, start);
  if (label.quote !== "") return wordAt(start).replace(/[,}\]].*/, "");

  const word = wordAt(start);
  // A password on a line of its own may be several words.
  if (isHeader && isPassword(label) && !holdsNoSecret(word) && !/[A-Za-z"'`]/.test(lineBefore(text, label.start)))
    return word + from(FURTHER_WORDS, start + word.length);
  const scheme = label.form === "flag" || label.form === "loose" ? "" : from(SCHEME, start);
  if (scheme === "") return word;
  const at = start + scheme.length;
  const credential = wordAt(at);
  if (/authorization/i.test(label.name) && !PLAIN_WORD.test(credential))
    return scheme + (from(SCHEME_PARAMETERS, at) || credential);
  const isCredential =
    KNOWN_SCHEME.test(scheme) || (!/[\d_]/.test(scheme) && looksRandom(credential) && !/[=:]\w/.test(credential));
  return isCredential ? scheme + credential : word;
}

function isPassword({ name }: Label): boolean {
  return /pass|pwd|kennwort/i.test(name);
}

/** As in `Invalid token: expired` and `add --password to it`. A password may well be a plain word. */
function isProse(label: Label, value: string): boolean {
  if (!PLAIN_WORD.test(value)) return false;
  return label.form === "flag" ? !isPassword(label) || value.length < 5 : label.form === "header" && !isPassword(label);
}

/** The value only says where a secret comes from. */
function isCode({ name, quote, separator }: Label, value: string): boolean {
  // password=password
  if (plainName(value) === plainName(name)) return true;
  // get_password:action_result.data
  if (DATAPATH.test(name + separator + value)) return true;
  if (value.length >= 80) return false;
  // fetch_token:auth_token, the key of a block's run data
  if (quote === "" && separator === ":" && VARIABLE.test(name) && VARIABLE.test(value)) return true;
  // "credentials": creds
  if (quote !== "") return VARIABLE.test(value) || /^[a-z]+$/.test(value);
  // api_key = container_api_key
  return separator.startsWith(" ") && VARIABLE.test(value);
}
