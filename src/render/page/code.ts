// Code and text as rows that wrap below their own indentation.
import { tokensOf } from "../../languages/python/tokens.ts";
import { shorten } from "../../platform/text.ts";
import { escaped } from "../markup.ts";
import { type Content, type Html, html, trusted } from "./html.ts";
import { differingWords, type Range } from "./words.ts";

/** A stretch of a line: a token of that kind or, with none, words that differ. */
type Span = Range & { kind?: string };

const LONGEST_DATA = 20_000;
const DEEPEST_INDENT = 6;
/** How many added lines are tried as the new version of a removed one. */
const PARTNERS_TRIED = 4;

/** With `firstLine`, its lines are numbered, and those in `marked` stand out. */
export function pythonOf(
  code: string,
  { firstLine, marked = [] }: { firstLine?: number; marked?: number[] } = {},
): Html {
  const lines = linesOf(code);
  const rows = tokensByLine(lines).map((tokens, at) => {
    const [line = "", number] = [lines[at], firstLine === undefined ? undefined : firstLine + at];
    const isMarked = number !== undefined && marked.includes(number);
    return rowOf(line, painted(line, tokens), isMarked ? `▶${number}` : number, isMarked ? "bad" : undefined);
  });
  return html`<pre${firstLine !== undefined && html` class="numbered"`}>${rows}</pre>`;
}

export function textOf(text: string): Html {
  return html`<pre>${linesOf(text).map((line) => rowOf(line, line))}</pre>`;
}

/** Text as it is, and anything else as JSON. Only the start of a very large value is shown. */
export function dataOf(value: unknown): Html {
  if (typeof value === "string") return textOf(shorten(value, LONGEST_DATA));
  return pythonOf(shorten(JSON.stringify(value, null, 2), LONGEST_DATA));
}

/** Each line starts with `-`, `+` or a space. */
export function hunkOf(signed: string[], isPython: boolean): Html {
  const lines = signed.map((line) => line.slice(1).replace(/\r$/, ""));
  // A part of a file may start inside a string, so only a whole one is read across its lines.
  const isWhole = signed.every((line) => line[0] === signed[0]?.[0]);
  const tokens = !isPython ? [] : isWhole ? tokensByLine(lines) : lines.map(tokensOf);
  const changed = changedWords(signed, lines);
  const rows = lines.map((line, at) => {
    const sign = signed[at]?.[0];
    const content = painted(line, changed.get(at) ?? tokens[at] ?? []);
    if (sign === "+") return rowOf(line, content, "+", "good", "ins");
    return sign === "-" ? rowOf(line, content, "−", "bad", "del") : rowOf(line, content);
  });
  return html`<pre class="hunk">${rows}</pre>`;
}

/** A value before and after, with the words that differ marked. */
export function valuesOf(before: string, after: string): Html {
  const [lost = [], gained = []] = differingWords(before, after) ?? [];
  return html`<code class="bad">${painted(before, lost)}</code> to <code class="good">${painted(after, gained)}</code>`;
}

/** `line` is the row's plain text. */
export function rowOf(line: string, content: Content, margin?: string | number, tone?: string, tag = "span"): Html {
  const spaces = (/^[ \t]*/.exec(line)?.[0] ?? "").replaceAll("\t", "    ").length;
  const indent = Math.min(DEEPEST_INDENT, Math.ceil(spaces / 4));
  const isRule = line[spaces] === "#" && /^\s*#{20,}\s*$/.test(line);
  // A site has hundreds of thousands of rows, so what is our own is not passed through `html`.
  const classes = `row${indent > 0 ? ` i${indent}` : ""}${tone ? ` ${tone}` : ""}${isRule ? " rule" : ""}`;
  const data = margin === undefined ? "" : ` data-margin="${typeof margin === "number" ? margin : escaped(margin)}"`;
  return trusted(`<${tag} class="${classes}"${data}>${html`${content}`}\n</${tag}>`);
}

function linesOf(text: string): string[] {
  return text.trimEnd().split(/\r?\n/);
}

function tokensByLine(lines: string[]): Span[][] {
  const tokens = tokensOf(lines.join("\n"));
  let [start, next] = [0, 0];
  return lines.map(({ length }) => {
    const own: Span[] = [];
    for (let token = tokens[next]; token && token.from < start + length; token = tokens[++next]) {
      own.push({ kind: token.kind, from: Math.max(0, token.from - start), to: Math.max(0, token.to - start) });
      if (token.to > start + length) break;
    }
    start += length + 1;
    return own;
  });
}

/** By line: each removed one is compared with the first of the added ones below that is like it. */
function changedWords(signed: string[], lines: string[]): Map<number, Range[]> {
  const changed = new Map<number, Range[]>();
  const signs = signed.map((line) => line[0]).join("");
  for (const { index, 0: run } of signs.matchAll(/-+\+*/g)) {
    const firstAdded = index + run.lastIndexOf("-") + 1;
    for (let [old, free] = [index, firstAdded]; old < firstAdded; old += 1) {
      for (let now = free; now < Math.min(free + PARTNERS_TRIED, index + run.length); now += 1) {
        const words = differingWords(lines[old] ?? "", lines[now] ?? "");
        if (!words) continue;
        changed.set(old, words[0]).set(now, words[1]);
        free = now + 1;
        break;
      }
    }
  }
  return changed;
}

function painted(line: string, spans: Span[]): Html {
  let [markup, done] = ["", 0];
  for (const { kind, from, to } of spans) {
    const text = escaped(line.slice(from, to));
    markup +=
      beforeTag(line.slice(done, from)) + (kind ? `<span class="${kind}">${text}</span>` : `<mark>${text}</mark>`);
    done = to;
  }
  return trusted(markup + escaped(line.slice(done)));
}

/** A page that is printed is searched for secrets once more, which must not take the tag after `token = ` for one. */
function beforeTag(text: string): string {
  return escaped(text).replaceAll("=", "&#61;").replaceAll(":", "&#58;");
}
