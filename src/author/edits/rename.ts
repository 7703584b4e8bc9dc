import { shorten } from "../../platform/text.ts";
import { functionName } from "../../playbook/blocks.ts";
import type { Block } from "../../playbook/schema.ts";
import { renameBlocks } from "../../refactor/rename.ts";
import { followRenamesInCode, obstacleToRename } from "../../refactor/rename-in-code.ts";
import { defaultLabel, shrinkBlock } from "../blocks/block.ts";
import type { Draft } from "../draft.ts";
import { EditRefused } from "../edit-pair.ts";
import { mistake } from "../mistakes.ts";
import { assertFree, namesFrom } from "./add.ts";

/** A label that only spells out the name follows it. One that a person chose stays, unless `to` is itself a label. */
export function rename(draft: Draft, block: Block, to: string): void {
  if (block.type === "start" || block.type === "end") throw mistake("SOAR calls Start and End by their names.", "name");
  const { name, label } = namesFrom(to);
  const [oldName, oldFunction] = [block.data.functionName, functionName(block)];
  if (name.toLowerCase() !== oldFunction) assertFree(draft, name, "to");
  const short = shrinkBlock(block, draft.editor);
  const oldLabel = block.data.advanced?.customName;

  const original = structuredClone(draft.playbook);
  renameBlocks(draft.playbook, new Map([[oldName, name]]));
  followRenamesInCode(original, draft.playbook, { state: draft.state });
  const obstacle = obstacleToRename(original, draft.playbook, block.id, draft.state);
  if (obstacle)
    throw new EditRefused(
      `Custom code cannot follow this rename, since ${obstacle}. Change that code first, or choose another name.`,
    );
  draft.reindex();
  if (label !== undefined || oldLabel === (defaultLabel(short, oldName) || undefined))
    setLabel(block, label ?? defaultLabel(short, name));
  else if (oldLabel) draft.notes.push(`The canvas still shows ${name} as "${oldLabel}"; set its label to change that.`);
  if (oldFunction !== functionName(block)) draft.notes.push(...mentionsOf(oldFunction, functionName(block), draft));
}

function setLabel({ data }: Block, label: string): void {
  const { customName: _old, customNameId = 0, ...rest } = { ...data.advanced } as Record<string, unknown>;
  data.advanced = label === "" ? rest : { ...rest, customName: label, customNameId };
}

/** What is left once the code has followed, such as a name in a comment or one that is put together at run time. */
function mentionsOf(name: string, newName: string, { blocks, playbook }: Draft): string[] {
  const mention = new RegExp(`(?<![A-Za-z0-9])${name}(?![A-Za-z0-9])`, "i");
  const { globalCustomCode, customCode } = playbook.coa.data;
  const sources = [
    ["The global code", globalCustomCode],
    ["The file's code", customCode],
    ...blocks.flatMap(({ data, userCode, customCode, joinCustomCode }) =>
      [userCode, customCode, joinCustomCode].map((code) => [`The custom code of ${data.functionName}`, code]),
    ),
  ];
  return sources.flatMap(([owner, code]) =>
    (code ?? "")
      .split("\n")
      .filter((line) => mention.test(newName.includes(name) ? line.replaceAll(newName, "") : line))
      .map((line) => `${owner} still mentions ${name}: ${shorten(line.trim(), 160)}`),
  );
}
