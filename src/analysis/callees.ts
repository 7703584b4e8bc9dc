// What a playbook can see of the playbooks and custom functions around it.

import type { JsonObject } from "../platform/json.ts";
import { isObject } from "../platform/json.ts";
import { descriptorOf } from "../playbook/block-types/index.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { childForm, type Form, functionForm } from "./forms.ts";

export interface Call {
  kind: "playbook" | "function";
  repository: string;
  name: string;
}

/** What callers need to know of a playbook or custom function. A classic or unreadable one is known only to exist. */
export interface Callee {
  inputs?: string[];
  outputs?: string[];
  form?: Form;
  /** A custom function's Python. */
  python?: string;
  /** A playbook's children, and whether it calls each on every run. */
  children?: (Call & { always: boolean })[];
}

export interface Repository {
  /** False when the prefix of the call is only guessed to mean this folder. */
  certain: boolean;
  /** A config says that the repository is this folder, so what is missing here is missing for sure. */
  isWhole: boolean;
  /** It is the repository of the playbook that is being checked. */
  isOwn: boolean;
  find(kind: Call["kind"], name: string): Callee | undefined;
  names(kind: Call["kind"]): string[];
}

/** The repository that a prefix names, if it is in sight. */
export type Repositories = (prefix: string) => Repository | undefined;

export const NO_REPOSITORIES: Repositories = () => undefined;

export function callOf(block: Block): Call | undefined {
  const callee = descriptorOf(block).callee?.(block.data);
  return callee && { ...callee, repository: callee.repository ?? "local" };
}

/** What a block calls, if that is in sight. */
export function resolveCall(block: Block, library: Repositories): (Call & Callee & { certain: boolean }) | undefined {
  const call = callOf(block);
  const repository = call && library(call.repository);
  const callee = call && repository?.find(call.kind, call.name);
  return callee && { ...call, ...callee, certain: repository?.certain === true && !block.customCode };
}

export function playbookAsCallee({ coa }: Playbook): Callee {
  const blocks = Object.values(coa.data.nodes);
  const always = !blocks.some(({ type }) => type === "decision" || type === "filter");
  return {
    inputs: fieldOfEach(coa.input_spec, "name"),
    outputs: fieldOfEach(coa.output_spec, "name"),
    form: childForm(coa),
    children: blocks.flatMap((block) => {
      const call = callOf(block);
      return call?.kind === "playbook" ? { ...call, always } : [];
    }),
  };
}

export function functionAsCallee(document: JsonObject, python: string | undefined): Callee {
  const [inputs, outputs] = [fieldOfEach(document.inputs, "name"), fieldOfEach(document.outputs, "data_path")];
  return { inputs, outputs, form: functionForm(document), python };
}

function fieldOfEach(list: unknown, field: string): string[] {
  const values = Array.isArray(list) ? list.map((item) => isObject(item) && item[field]) : [];
  return values.filter((value): value is string => typeof value === "string" && value !== "");
}
