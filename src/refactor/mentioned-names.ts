// Changes the names that Python mentions, and keeps every other byte.
import { type Kind, type Mention, mentionsIn } from "../analysis/mentions.ts";
import { functionsIn } from "../analysis/taken-over.ts";
import { readPython } from "../languages/python/read.ts";
import { type Replacement, rewritten, withValue } from "../languages/python/rewrite.ts";
import { isStringNode, literalOf, stringValue } from "../languages/python/strings.ts";
import type { Node } from "../languages/python/tree.ts";
import { blocksOf, functionName } from "../playbook/blocks.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import type { NameChange } from "./named-settings.ts";
import type { CodePiece } from "./text-change.ts";

/** What both editors write above a call. */
const CALL_COMMENT = /(?<=^[ \t]*# call (playbook|custom function) ").*(?=", returns )/gm;

/**
 * The pieces are one file, or all the code in one graph, which share their global variables. A name stays if its variable has
 * other uses. Some of those show only in `python`, the whole file: the generated code saves a block's outputs, say.
 */
export function renameMentions(pieces: CodePiece[], kind: Kind, change: NameChange, python = ""): string[] {
  const texts = pieces.map(({ text }) => text);
  const isChanged = ({ name }: Mention) => name !== undefined && change(kind, name) !== name;
  const mentions = mentionsIn(texts, [kind]).filter(isChanged);
  const spelling = ({ node, owner }: Mention, block?: Block) =>
    `${owner || (block ? functionName(block) : "")} ${node.lead}${node.text}`;
  const inFile = mentions.length > 0 && texts[0] !== python ? mentionsIn([python], [kind]) : [];
  const shared = new Set(inFile.flatMap((one) => (isChanged(one) && one.sharedAs() ? spelling(one) : [])));
  return pieces.map(({ text, block }, at) => {
    const replacements = mentions
      .filter((one) => one.text === at && !one.sharedAs() && !shared.has(spelling(one, block)))
      .map((one) => withName(one, change(kind, one.name as string)));
    if (replacements.length === 0) return text;
    return rewritten(text, replacements).replace(CALL_COMMENT, (reference, called) =>
      kind === (called === "playbook" ? "playbooks" : "functions") ? change(kind, reference) : reference,
    );
  });
}

/** A code block may be handed a name as a fixed input. Where that changed in the Python, it changes in the block too. */
export function followFixedInputs(playbook: Playbook, before: string, after: string): void {
  if (before === after || !before.includes("input_parameter_")) return;
  const [was, is] = [functionsIn(before), functionsIn(after)];
  for (const block of blocksOf(playbook)) {
    const [old = "", now = ""] = [was, is].map((functions) => functions.get(functionName(block)));
    if (block.type !== "code" || old === now) continue;
    const [given = [], wanted = []] = [old, now].map((text) =>
      readPython(text).names.flatMap(
        ({ name, value }) => (name.startsWith("input_parameter_") && stringValue(value)) || [],
      ),
    );
    const inputs = block.data.inputParameters ?? [];
    let at = 0;
    for (const [place, input] of inputs.entries())
      if (input && input === given[at]) inputs[place] = wanted[at++] ?? input;
  }
}

/** The literal may hold more than the name, as `custom_list:NAME` does. */
export function withName({ node, offset, name = "" }: Mention, now: string): Replacement {
  const value = stringValue(node) ?? "";
  const { from, to, text } = withText(node, value.slice(0, value.length - name.length) + now);
  return { from: offset + from, to: offset + to, text };
}

/** Between the same quotes, and with the same prefix, unless the value needs escaping. */
export function withText(node: Node, value: string): Replacement {
  if (!isStringNode(node) || /["'\\{}\n]/.test(value)) return withValue(node, value);
  const { from, to } = literalOf(node);
  return { from, to, text: value };
}
