// Custom code names blocks too: in the variables that the editor derives from them, in calls and in datapaths.
import { compile } from "../../compile/compile.ts";
import { USER_CODE_START } from "../../compile/function-text.ts";
import { blocksOf, functionName, identifier } from "../../playbook/blocks.ts";
import type { Playbook } from "../../playbook/schema.ts";
import { type Identity } from "../match.ts";

const CODE_FIELDS = ["userCode", "customCode", "joinCustomCode"] as const;
/** Where a word can only mean a block: called, passed as a callback or name, or at the head of a datapath. */
const MENTION =
  /(?<![\w.])\w+(?=\()|(?<=callback=)\w+|(?<=name=["']|_names=\[[^\]\n]{0,400}["'])\w+(?=["'])|(?<=["':])\w+(?=:\w)/g;

/** Rewrites the code of `renamed`, which is `original` under new identities. */
export function followInCode(original: Playbook, renamed: Playbook, identities: ReadonlyMap<string, Identity>): void {
  const functions = new Map<string, string>();
  for (const block of blocksOf(original)) {
    const [old, now] = [functionName(block), identifier(identities.get(block.id)?.name ?? block.data.functionName)];
    if (old !== now)
      for (const form of ["#", "join_#", "loop_#", "#_callback"])
        functions.set(form.replace("#", old), form.replace("#", now));
  }
  if (functions.size === 0) return;

  const [before, after] = [variablesByBlock(original), variablesByBlock(renamed)];
  for (const [oldId, { id }] of identities) {
    const block = renamed.coa.data.nodes[id];
    const variables = new Map(before.get(oldId)?.map((name, at) => [name, after.get(id)?.[at] ?? name]));
    for (const field of CODE_FIELDS) {
      if (!block?.[field]) continue;
      block[field] = block[field]
        .replace(MENTION, (word) => functions.get(word) ?? word)
        .replace(/(?<![\w.])\w+/g, (word) => (field === "userCode" && variables.get(word)) || word);
    }
  }
}

/** What each block's function assigns above its custom code, in order. */
function variablesByBlock(playbook: Playbook): Map<string | undefined, string[]> {
  const functions = compile(playbook).sections.filter(({ role }) => role === "block");
  return new Map(
    functions.map(({ block, text }) => [
      block?.id,
      text.split(USER_CODE_START, 1)[0]?.match(/(?<=^ {4})\w+(?= = )/gm) ?? [],
    ]),
  );
}
