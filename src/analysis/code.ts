// The Python that people wrote, cut out of what the editor generates around it.
import type { Compiled, Section } from "../compile/compile.ts";
import { customFunctionText, GLOBAL_CODE_START, IMPORTS, USER_CODE_START } from "../compile/function-text.ts";
import { sourceMapOf } from "../compile/source-map.ts";
import { readPython } from "../languages/python/read.ts";
import { elementsOf } from "../languages/python/tree.ts";
import { Lines } from "../platform/lines.ts";
import { once } from "../platform/once.ts";
import type { JsonPath } from "../playbook/json.ts";
import { phantomCallsIn } from "../playbook/phantom/calls.ts";
import { blockPath } from "../playbook/references.ts";
import type { Block, Playbook } from "../playbook/schema.ts";

export interface Snippet {
  block?: Block;
  text: string;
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
  return { block, text, lines: new Lines(text), before, after, source };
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
export function savedCode(python: string, pythonVersion: unknown, compiled?: Compiled): Code {
  const whole = withLineFeeds(python);
  const snippets = compiled
    ? sourceMapOf(compiled, whole).map(({ section, text, firstLine }) =>
        snippet(text, { pythonLine: firstLine }, section.block),
      )
    : [snippet(whole, { pythonLine: 1 })];
  return { snippets, defined: new Set(), isPython2: isPython2(pythonVersion) };
}

const READERS = ["get_run_data", "get_format_data", "get_block_result", "completed"];

/** Whether hand-written code has this text as a string, other than to read by it: it may store data under that name. */
export function quotesText({ snippets }: Code, text: string): boolean {
  return snippets.some((snippet) => {
    const code = readPython(snippet.text, snippet.text.includes(text));
    const reading = phantomCallsIn(code)
      .filter(({ api }) => READERS.includes(api))
      .flatMap((call) => [...call.arguments.values()].flatMap((value) => [value, ...elementsOf(value)]));
    return code.strings.some((string) => string.text === text && !reading.includes(string.node));
  });
}

const byBlock = once(({ snippets }: Code) => new Map(snippets.map((own) => [own.block, own])));

/** The code of a block's own function, which comes after that of its join. */
export function codeOf(block: Block, code: Code): Snippet | undefined {
  return byBlock(code).get(block);
}
