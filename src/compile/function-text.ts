// The frame around a function's paragraphs, and the header above all functions.

import { DEFAULT_USER_CODE } from "../playbook/field-classes.ts";
import { type FunctionRole, generatedName } from "../playbook/generated-names.ts";
import type { Playbook } from "../playbook/schema.ts";
import { type BlockContext, USER_CODE } from "./context.ts";
import { INDENT, INDENTED_BLANK, type Paragraph, quote, RULE } from "./python-text.ts";

const marker = (title: string, margin = "") => `${margin}${RULE}\n${margin}## ${title}\n${margin}${RULE}\n`;
export const USER_CODE_START = marker("Custom Code Start", INDENT);
export const USER_CODE_END = marker("Custom Code End", INDENT);
export const GLOBAL_CODE_START = marker("Global Custom Code Start");
export const GLOBAL_CODE_END = marker("Global Custom Code End");
export const IMPORTS = "import phantom.rules as phantom\nimport json\nfrom datetime import datetime, timedelta\n";

const CALLBACK_PARAMETERS =
  "action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None";
const HTML_ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

const asLines = (code: string) => (code.endsWith("\n") ? code : `${code}\n`);

export function headerText({ coa: { data } }: Playbook): string {
  const description = (data.description ?? "").replace(/[&<>"']/g, (character) => HTML_ENTITIES[character] as string);
  const globalCode =
    typeof data.globalCustomCode === "string"
      ? `${GLOBAL_CODE_START}${asLines(data.globalCustomCode)}${GLOBAL_CODE_END}\n`
      : "";
  return `"""\n${quote(description).slice(1, -1)}\n"""\n\n\n${IMPORTS}\n\n${globalCode}`;
}

/** From the decorator to `return`, with no line end after it. */
export function functionText(role: FunctionRole, body: Paragraph[], context: BlockContext): string {
  let text = `${context.dialect.decorator ? "@phantom.playbook_block()\n" : ""}${opening(role, context)}\n\n`;
  for (const paragraph of body) {
    if (paragraph.length === 0) continue;
    if (paragraph === USER_CODE) {
      text += USER_CODE_START + asLines(context.block.userCode || DEFAULT_USER_CODE) + USER_CODE_END;
    } else {
      for (const line of paragraph) text += line === "" ? "\n" : `${INDENT}${line === INDENTED_BLANK ? "" : line}\n`;
    }
    text += "\n";
  }
  return `${text}${INDENT}return`;
}

function opening(role: FunctionRole, { block, dialect, name: blockName }: BlockContext): string {
  const name = generatedName(role, blockName);
  if (block.type === "start") return `def ${name}(container):\n    phantom.debug('${name}() called')`;
  const parameters =
    role === "dispatch"
      ? "container=None"
      : block.type === "end"
        ? "container, summary"
        : `${CALLBACK_PARAMETERS}, ${dialect.loopState ? "loop_state_json=None, " : ""}**kwargs`;
  return `def ${name}(${parameters}):\n    phantom.debug("${name}() called")`;
}

/** A function that the user took over. SOAR adds the parameter that signatures from before 5.0 lack. */
export function customFunctionText(code: string): string {
  return code.replace("filtered_results=None, **kwargs", "filtered_results=None, custom_function=None, **kwargs");
}

/** The variables that generated code assigns at the top level of its function, in order. */
export function generatedVariables(text: string): string[] {
  const [generated = ""] = text.split(USER_CODE_START, 1);
  return Array.from(generated.matchAll(/\n {4}(\w+) = /g), ([, name]) => name as string);
}

/** The text around and between the markers with a title. Their frames may be drawn in any way. */
export function cutAtMarkers(text: string, title: "Custom Code" | "Global Custom Code") {
  const frame = String.raw`(?:[ \t]*#[#=*\- ]*\n)?`;
  const markers = (word: string) => [
    ...text.matchAll(new RegExp(String.raw`^${frame}([ \t]*)#+ *${title} ${word}[# ]*\n${frame}`, "gim")),
  ];
  const [start, end] = [markers("Start")[0], markers("End").at(-1)];
  if (!start || !end || end.index < start.index + start[0].length) return undefined;
  return {
    before: text.slice(0, start.index),
    inside: text.slice(start.index + start[0].length, end.index),
    after: text.slice(end.index + end[0].length),
    margin: start[1] as string,
  };
}

const BANNER = new RegExp(`^ {4}${RULE}\\n((?: {4}#(?: [^\\n]*)?\\n)+) {4}${RULE}\\n`, "m");

/** The description that a function's framed comment holds, and the function without it. */
export function bannerIn(text: string): { words: string; rest: string } {
  const lines = BANNER.exec(text)?.[1] ?? "";
  return {
    words: lines
      .replace(/^ {4}#/gm, "")
      .replace(/\s+/g, " ")
      .trim(),
    rest: text.replace(BANNER, ""),
  };
}

/** The playbook's description, from the value of its docstring. */
export function descriptionOf(docstring: string): string {
  return Object.entries(HTML_ENTITIES).reduceRight(
    (text, [plain, entity]) => text.replaceAll(entity, plain),
    docstring,
  );
}
