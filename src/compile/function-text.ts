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
export const HTML_ENTITIES: Record<string, string> = {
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
  return text.split(USER_CODE_START, 1)[0]?.match(/(?<=^ {4})\w+(?= = )/gm) ?? [];
}
