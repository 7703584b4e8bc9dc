// Changes the names that Python mentions, and keeps every other byte.
import { type Kind, type Mention, mentionsIn } from "../analysis/mentions.ts";
import { type Replacement, rewritten, withValue } from "../languages/python/rewrite.ts";
import { isStringNode, literalOf, stringValue } from "../languages/python/strings.ts";
import type { Node } from "../languages/python/tree.ts";
import type { NameChange } from "./named-settings.ts";

/** What both editors write above a call. */
const CALL_COMMENT = /(?<=^[ \t]*# call (playbook|custom function) ").*(?=", returns )/gm;

/** The texts are one file, or the pieces of code in one graph, which share their global variables. */
export function renameMentions(texts: string[], kind: Kind, change: NameChange): string[] {
  const mentions = mentionsIn(texts, [kind]);
  return texts.map((text, at) => {
    const replacements = mentions.flatMap((mention) => {
      const now = mention.text === at && mention.name !== undefined ? change(kind, mention.name) : mention.name;
      return now === undefined || now === mention.name ? [] : withName(mention, now);
    });
    if (replacements.length === 0) return text;
    return rewritten(text, replacements).replace(CALL_COMMENT, (reference, called) =>
      kind === (called === "playbook" ? "playbooks" : "functions") ? change(kind, reference) : reference,
    );
  });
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
