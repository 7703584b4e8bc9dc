// The templates of format blocks, prompts and action parameters, which SOAR fills as Python's `str.format` does.

import { usesName } from "../languages/python/read.ts";
import { once } from "../platform/once.ts";
import type { StoredTemplate } from "../playbook/block-types/descriptor.ts";
import { descriptorOf } from "../playbook/block-types/index.ts";
import type { JsonPath } from "../playbook/json.ts";
import { blockPath } from "../playbook/references.ts";
import type { Block } from "../playbook/schema.ts";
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
  return (descriptorOf(block).templates?.(block.data) ?? []).map((stored) => parse(block, stored));
}

function parse(block: Block, { path, text: given, parameters, field }: StoredTemplate): Template {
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
    field,
    parameters: (parameters ?? []).map((parameter) => parameter ?? ""),
    slots,
    strayBraces,
    isLeftOpen: repeated,
    isRewritten:
      !!block.customCode ||
      (block.type === "format" && ["template", "parameters"].some((name) => usesName(block.userCode ?? "", name))),
  };
}
