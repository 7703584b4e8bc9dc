// The templates of format blocks, prompts and action parameters, which SOAR fills as Python's `str.format` does.

import { isAction, isInlineTemplate } from "../playbook/blocks.ts";
import type { JsonPath } from "../playbook/json.ts";
import { blockPath } from "../playbook/references.ts";
import type { Block } from "../playbook/schema.ts";
import { once } from "./once.ts";
import type { Subject } from "./subject.ts";

export interface Template {
  block: Block;
  path: JsonPath;
  text: string;
  parameters: string[];
  /** The action parameter that it is written in. */
  field?: string;
  /** `repeated` says that the slot lies between `%%` markers. */
  slots: { index: number; repeated: boolean }[];
  /** The braces that are neither doubled nor a slot, each with the text after it. */
  strayBraces: string[];
  /** A `%%` has no partner. */
  isLeftOpen: boolean;
  /** Hand-written code may change the text or the parameters before they are used. */
  isRewritten: boolean;
}

const TOKEN = /\{\{|\}\}|%%|\{(\d*)(?:[.[!:][^{}]{0,40})?\}|[{}]/g;

export const templatesOf = once(({ graph }: Subject) => graph.blocks.flatMap(templatesIn));

function templatesIn(block: Block): Template[] {
  if (block.type === "format") return [parse(block, ["template"], block.data.template, block.data.parameters)];
  if (block.type === "prompt") return [parse(block, ["message"], block.data.message, block.data.parameters)];
  if (!isAction(block)) return [];
  return Object.entries(block.data.parameters ?? {}).flatMap(([field, value]) =>
    isInlineTemplate(value)
      ? { ...parse(block, ["parameters", field, "template"], value.template, value.parameters), field }
      : [],
  );
}

function parse(block: Block, path: JsonPath, given?: string | null, parameters?: (string | null | undefined)[] | null) {
  const text = given ?? "";
  const slots: Template["slots"] = [];
  const strayBraces: string[] = [];
  let repeated = false;
  let unnumbered = 0;
  for (const { 0: token, 1: number, index } of text.matchAll(TOKEN)) {
    if (token === "%%") repeated = !repeated;
    else if (number !== undefined) slots.push({ index: number === "" ? unnumbered++ : Number(number), repeated });
    else if (token.length === 1) strayBraces.push(text.slice(index, index + 20).split(/\s/, 1)[0] as string);
  }
  return {
    block,
    path: blockPath(block, "data", ...path),
    text,
    parameters: (parameters ?? []).map((parameter) => parameter ?? ""),
    slots,
    strayBraces,
    isLeftOpen: repeated,
    isRewritten:
      !!block.customCode ||
      (block.type === "format" && /^[^#\n]*\b(template|parameters)\b/m.test(block.userCode ?? "")),
  };
}
