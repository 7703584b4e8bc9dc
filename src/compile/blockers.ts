// What stops a graph from being compiled. Our own output always keeps text as text; these are the cases where the
// editor's would not, or where we do not know what it writes.

import { isPythonName } from "../languages/python/names.ts";
import { approverName } from "../playbook/block-types/prompt.ts";
import { calleeOf, functionName, isAction } from "../playbook/blocks.ts";
import type { Block } from "../playbook/schema.ts";
import { unreadFieldsOf } from "../playbook/shape.ts";
import type { Compiled, Section } from "./compile.ts";
import { generatedVariables } from "./function-text.ts";
import { quote } from "./python-text.ts";

export interface Blocker {
  block: Block;
  message: string;
}

/** Every generated function depends on these, so a `def` of the same name breaks them all. */
const RESERVED_NAMES = new Set(["phantom", "json", "container", "datetime", "timedelta"]);

/** Why we cannot write a function. */
export function whyUnknown({ block, role }: Section): string {
  const fields = block ? unreadFieldsOf(block).join(", ") : "";
  const what =
    role === "join"
      ? "a join after a block of an unknown type"
      : fields
        ? `this shape of ${fields}`
        : `the block type ${quote(String(block?.type))}`;
  return `soarctl does not know the editor's code for ${what}`;
}

/** The functions that we cannot write, and have no saved text for. */
export function unsupportedIn({ sections }: Compiled): Blocker[] {
  return sections.flatMap((section) => {
    const { block, role, text, isUnknown } = section;
    const isNeeded = isUnknown && text === "" && (role === "block" || role === "join");
    return block && isNeeded ? { block, message: `${whyUnknown(section)}; make this change in the editor` } : [];
  });
}

export function unsafeTextIn({ sections }: Compiled): Blocker[] {
  return sections.flatMap(({ role, block, text, generated }) => {
    // Kept text is not ours to judge.
    if (role !== "block" || !block || text !== generated) return [];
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
  const variable = /\n {4}\d/.test(text) && generatedVariables(text).find((declared) => /^\d/.test(declared));
  if (variable)
    messages.push(
      `the editor would declare ${variable}, but a Python name cannot start with a digit; rename what it is named after`,
    );
  if (block.type === "utility" && block.data.utilityType === "api") {
    for (const [api, values] of Object.entries(block.data.values ?? {})) {
      // The editor writes the argument `user.type` as `user_type`.
      for (const word of [api, ...Object.keys(values ?? {}).map((key) => key.replace(".", "_"))]) {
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
