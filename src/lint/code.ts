// The Python that people wrote, cut out of what the editor generates around it.
import type { Compiled, Section } from "../compile/compile.ts";
import { customFunctionText, GLOBAL_CODE_START, IMPORTS, USER_CODE_START } from "../compile/function-text.ts";
import { splitSaved } from "../compile/saved-sections.ts";
import { stringsIn, withoutLiterals } from "../languages/python/outline.ts";
import { lineAt } from "../platform/text.ts";
import type { JsonPath } from "../playbook/json.ts";
import { blockPath } from "../playbook/references.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { Lines } from "./lines.ts";
import { once } from "./once.ts";
import type { Files, Report } from "./rule.ts";

export interface Snippet {
  block?: Block;
  text: string;
  /** `text` with comments and the insides of strings blanked. */
  bare: string;
  lines: Lines;
  /** The generated code around it, in its function. */
  before: string;
  after: string;
  /** A field of the graph, which the function `name` of the `.py` should hold too; or a line of the `.py`. */
  source: { jsonPath: JsonPath; name: string } | { pythonLine: number };
}

/** The hand-written parts of one module. */
export interface Code {
  snippets: Snippet[];
  /** What the generated rest of the module defines. */
  defined: Set<string>;
  isPython2: boolean;
}

const IMPORTED = IMPORTS.match(/\w+(?=,|\n)/g) ?? [];

function snippet(text: string, source: Snippet["source"], block?: Block, before = "", after = ""): Snippet {
  return { block, text, bare: withoutLiterals(text), lines: new Lines(text), before, after, source };
}

const withLineFeeds = (text: string) => text.replace(/\r+\n/g, "\n");
const isPython2 = (version: unknown) => String(version).startsWith("2");

export function graphCode({ sections, playbook }: Compiled): Code {
  const snippets: Snippet[] = [];
  for (const section of sections) {
    const { text, jsonPath, marker } = handWritten(section, playbook) ?? {};
    if (!text || !jsonPath) continue;
    const start = marker ? section.text.indexOf(marker) + marker.length : 0;
    const before = section.role === "header" ? "" : section.text.slice(0, start);
    const after = `${section.text.slice(start + text.length)}\n`;
    snippets.push(snippet(withLineFeeds(text), { jsonPath, name: section.name }, section.block, before, after));
  }
  const defined = new Set(playbook.coa.data.customCode ? [] : [...IMPORTED, ...sections.map(({ name }) => name)]);
  return { snippets, defined, isPython2: isPython2(playbook.coa.python_version) };
}

function handWritten({ role, block, text }: Section, { coa: { data } }: Playbook) {
  if (role === "file") return { text: data.customCode, jsonPath: ["coa", "data", "customCode"] };
  if (role === "header")
    return { text: data.globalCustomCode, jsonPath: ["coa", "data", "globalCustomCode"], marker: GLOBAL_CODE_START };
  if (!block || (role !== "block" && role !== "join")) return undefined;
  const field = role === "join" ? "joinCustomCode" : "customCode";
  const whole = block[field];
  if (whole) return { text: customFunctionText(whole), jsonPath: blockPath(block, field) };
  return role === "block" && block.userCode && text.includes(USER_CODE_START)
    ? { text: block.userCode, jsonPath: blockPath(block, "userCode"), marker: USER_CODE_START }
    : undefined;
}

/** A `.py` as it was saved: a custom function, or a playbook's that the graph does not account for. */
export function savedCode({ python = "", playbook, document }: Files, sections: Section[] = []): Code {
  const blocks = new Map(sections.map(({ name, block }) => [name, block]));
  let pythonLine = 1;
  const snippets = splitSaved(withLineFeeds(python), (name) => name !== "" && blocks.has(name)).map(
    ({ name, text }) => {
      const own = snippet(text, { pythonLine }, blocks.get(name));
      pythonLine += lineAt(text, text.length) - 1;
      return own;
    },
  );
  return { snippets, defined: new Set(), isPython2: isPython2((playbook?.coa ?? document)?.python_version) };
}

/** A report on the line of a snippet that holds an offset. */
export function inCode(snippet: Snippet, offset: number, message: string, uncertain?: boolean): Report {
  return { message, block: snippet.block, at: { snippet, line: snippet.lines.numberAt(offset) }, uncertain };
}

/** Whether hand-written code has this text as a string, other than to read by it: it may store data under that name. */
export function quotesText(code: Code, text: string): boolean {
  return stringsOf(code).has(text);
}

const READING = /(get_(run|format)_data|get_block_result)\(\s*(\w+ *= *)?$|_names=\[[^\]]*$/;

const stringsOf = once(({ snippets }: Code) => {
  const unread = ({ text }: Snippet) =>
    stringsIn(text).filter(({ offset }) => !READING.test(text.slice(Math.max(0, offset - 80), offset)));
  return new Set(snippets.flatMap(unread).map(({ text }) => text));
});

const byBlock = once(({ snippets }: Code) => new Map(snippets.map((own) => [own.block, own])));

/** The code of a block's own function, which comes after that of its join. */
export function codeOf(block: Block, code: Code): Snippet | undefined {
  return byBlock(code).get(block);
}
