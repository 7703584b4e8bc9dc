// The ways in which text puts a name before a value. Every pattern takes time in proportion to the text.
import { plainName } from "./names.ts";

export interface Label {
  name: string;
  /**
   * `assignment` is `name = `, `header` is `Name: ` as in HTTP or a sentence, `flag` is `--name ` in a command, and
   * `loose` is any spelling that prose and code have too, such as a table's cell.
   */
  form: "assignment" | "header" | "flag" | "loose";
  /** The name's closing quote, as in `"token": `. */
  quote: string;
  separator: string;
  /** Where the name starts, and where its value does. */
  start: number;
  end: number;
}

/** From within a name, the rest of it. The groups are the word before it, if there is one, and the name. */
const NAME = /[\w.-]{0,80}(?![\w.-])(?<=(?:([A-Za-z]{1,20}) )?([\w.-]{2,80}))/y;

const PAD = "(?:[ \\t\\u00a0]|&nbsp;|&#(?:32|160);|\\\\t)*";
/** Bold or italics, in Markdown or HTML. */
const EMPHASIS = "\\*{1,3}|_{1,2}|</?(?:b|strong|em|i|code|span|label)>";
/** As in `Password (admin):` and `password for dana:`. */
const QUALIFIER = " \\([\\w .@-]{1,40}\\)| for [\\w.@\\\\'-]{1,60}";

/** As in `password=`, `"api_key": `, `headers['Cookie'] = `, `token: str = ` and `**Password:** `. */
const SEPARATOR = new RegExp(
  `(?:(\\\\{0,7}["']\\]?|&quot;)|(\`|\\]|${QUALIFIER})?(?:${EMPHASIS})?)` +
    `(${PAD}(?:: str =|[=!]==?|=>|:=|->|[:=：](?![=:])|%3[AD]))(?:\\*{1,2}(?=\\s)|\\*\\*|__(?=\\s)|</(?:b|strong|em|i|span|label)>)?` +
    `(${PAD}(?:<(?:b|strong|em|i|code|span)>)?)`,
  "y",
);
/** The value follows an element, or stands in the next attribute, line or cell. */
const MARKUP =
  /(?<=<[\w.:-]{2,81})(?: [\w:]{1,40}="[^"<>]{0,80}"){0,5}>|(?<=(?:[Nn]ame|[Kk]ey)=\\?["'][\w .-]{2,80})\\?["'](?:>| [Vv]alue=)|(?<=name: [\w.-]{2,80})\r?\n[ \t]*value: /y;
const NEXT_CELL =
  /:?(?:<\/\w{1,6}>){1,3}\s{0,40}<(?:td|dd)[^<>]{0,200}>|(?<=\|[\w *-]{2,80})\*{0,2} *\| *(?=[^\s|]+ *\|)/y;
/** Also as an item of a list of arguments, as in `["--password", "…"]`. */
const AFTER_FLAG = /[ \t]+(?![-=:|<>\s])|["'], ?(?=["'][^-])/y;
const IN_A_SENTENCE = / (?:is|was|-|–):? +|\t+/y;
/** With no separator at all, as in `password …` and `setx API_KEY …`. After `token` or `certificate` stands an id. */
const AFTER_A_SURE_NAME = /(?<=[Pp]assword|[A-Z]_[A-Z]{3,20}|PASSWORD)(?: +|\r?\n)/y;

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The label of a secret whose name runs through this place, if there is one. */
export function labelAt(text: string, at: number, isSecret: (name: string) => boolean): Label | undefined {
  const [, before, word] = matchAt(NAME, text, at) ?? [];
  if (word === undefined) return undefined;
  const end = NAME.lastIndex;
  const name = isSecret(word)
    ? word
    : before && isTwoWordName(before, word, isSecret)
      ? `${before} ${word}`
      : undefined;
  if (name === undefined) return undefined;
  const start = end - name.length;

  const [all, quote = "", aside, separator = "", padding = ""] = matchAt(SEPARATOR, text, end) ?? [];
  if (all !== undefined) {
    const isLoose = (aside !== undefined && /[`\]]/.test(aside)) || /->|[=!]=/.test(separator);
    const form = isLoose ? "loose" : quote === "" && !/[=D]/.test(separator) ? "header" : "assignment";
    return { name, form, quote, separator: separator + padding, start, end: end + all.length };
  }
  const following = (pattern: RegExp, form: Label["form"]): Label | undefined => {
    const found = matchAt(pattern, text, end)?.[0];
    return found === undefined ? undefined : { name, form, quote: "", separator: "", start, end: end + found.length };
  };
  if (/^--?[A-Za-z]/.test(name)) return following(AFTER_FLAG, "flag");
  return (
    following(MARKUP, "assignment") ??
    following(NEXT_CELL, "loose") ??
    following(IN_A_SENTENCE, "loose") ??
    following(AFTER_A_SURE_NAME, "loose")
  );
}

/** `API Key` and `Secret value` are a secret's names, and `the key` and `token bucket` are not. */
function isTwoWordName(first: string, second: string, isSecret: (name: string) => boolean): boolean {
  return isSecret(plainName(first + second)) && (!isSecret(first) || /^(key|value|phrase|word|code)_*$/i.test(second));
}
