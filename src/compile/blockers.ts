// What stops a graph from being compiled. Our own output always keeps text as text; these are the cases where the
// editor's would not, or where we do not know what it writes.

import { isPythonName } from "../languages/python/names.ts";
import { isKnownType } from "../playbook/block-types/index.ts";
import { approverName } from "../playbook/block-types/prompt.ts";
import { calleeOf, functionName, isAction } from "../playbook/blocks.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import type { Compiled } from "./compile.ts";
import { generatedVariables } from "./function-text.ts";
import { quote } from "./python-text.ts";

export interface Blocker {
  block: Block;
  message: string;
}

/** Every generated function depends on these, so a `def` of the same name breaks them all. */
const RESERVED_NAMES = new Set(["phantom", "json", "container", "datetime", "timedelta"]);

/** The blocks whose code we cannot predict. */
export function unsupportedIn({ coa: { data } }: Playbook): Blocker[] {
  const blockers: Blocker[] = [];
  for (const block of data.customCode ? [] : Object.values(data.nodes)) {
    const what = !isKnownType(block.type) && `the block type ${quote(block.type)}`;
    if (what && !block.customCode)
      blockers.push({
        block,
        message: `soarctl does not know the editor's code for ${what}; save this playbook in the editor`,
      });
  }
  return blockers;
}

export function unsafeTextIn({ sections }: Compiled): Blocker[] {
  return sections.flatMap(({ role, block, text }) => {
    if (role !== "block" || !block) return [];
    const messages = block.customCode ? badNames(block, "") : [...badNames(block, text), ...escapingText(block)];
    return messages.map((message) => ({ block, message }));
  });
}

function badNames(block: Block, text: string): string[] {
  const messages: string[] = [];
  const name = functionName(block);
  if (!isPythonName(name) || RESERVED_NAMES.has(name)) {
    messages.push(`${quote(block.data.functionName)} cannot name a function in a playbook's Python; rename the block`);
  }
  const variable = generatedVariables(text).find((declared) => /^\d/.test(declared));
  if (variable)
    messages.push(
      `the editor would declare ${variable}, but a Python name cannot start with a digit; rename what it is named after`,
    );
  if (block.type === "utility" && block.data.utilityType === "api") {
    for (const [api, values] of Object.entries(block.data.values ?? {})) {
      for (const word of [api, ...Object.keys(values ?? {})]) {
        if (!isPythonName(word))
          messages.push(`${quote(word)} is not the name of a platform call or of its argument; remove it`);
      }
    }
  }
  return messages;
}

/** The editor puts these between quotes, or after `#`, as they are. */
function escapingText(block: Block): string[] {
  const quoted: [string, string | null | undefined][] = [["name of what it calls", calleeOf(block)]];
  if (isAction(block)) {
    quoted.push(["action", block.data.action], ["reviewer", block.data.advanced?.reviewer]);
    for (const asset of block.data.connectorConfigs ?? []) quoted.push(["asset", asset]);
  }
  if (block.type === "prompt") {
    quoted.push(["approver", approverName(block.data)]);
  }
  const messages = quoted
    .filter(([, text]) => text && /["\\\r\n\0]/.test(text))
    .map(
      ([field, text]) =>
        `the ${field} ${quote(text as string)} holds a quote, backslash or line break, which the editor does not escape; remove it`,
    );
  if (/\r(?!\n)|\0/.test(block.data.advanced?.description ?? "")) {
    messages.push(
      "the description holds a carriage return or NUL, which would end its comment and run the rest as code; remove it",
    );
  }
  return messages;
}
