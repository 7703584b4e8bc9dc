// The edits that bring in a new block.
import { identifier } from "../../playbook/blocks.ts";
import type { Block } from "../../playbook/schema.ts";
import { automaticName } from "../blocks/block.ts";
import type { ShortBlock } from "../blocks/kind.ts";
import { assertAvailable, checkedBlock } from "../blocks/kinds.ts";
import type { Draft } from "../draft.ts";
import { placeBelow } from "../layout.ts";
import { mistake, within } from "../mistakes.ts";
import type { EditOf } from "./schema.ts";
import { endsOf, link, redirect } from "./wiring.ts";

/** A person may name a block as the canvas shows it. Only a name like the editor's own, `My_Function_1`, keeps its capitals. */
export function namesFrom(given: string): { name: string; label?: string } {
  const name = /^[^\s:]+_\d+$/.test(given) ? given : identifier(given.trim());
  return name === given ? { name } : { name, label: given };
}

export function assertFree(draft: Draft, name: string, field: string): void {
  if (draft.has(name)) throw mistake(`There is already a block named ${name}. Choose another name.`, field);
}

/** The first of `make(1)`, `make(2)` and so on that no block has. */
export function freeName(isTaken: (name: string) => boolean, make: (number: number) => string): string {
  let number = 1;
  while (isTaken(make(number))) number += 1;
  return make(number);
}

function create(draft: Draft, edit: EditOf<"add" | "insert">, anchor: Block | undefined): [Block, ShortBlock] {
  const short = within(["block"], () => checkedBlock(edit.block));
  if (short.type === "start" || short.type === "end") throw mistake("A playbook has one Start and one End.", "block");
  const { name, label } = namesFrom(
    edit.name ??
      freeName(
        (taken) => draft.has(taken),
        (number) => automaticName(short, number),
      ),
  );
  assertFree(draft, name, "name");
  return within(["block"], () => {
    assertAvailable(short, draft.editor);
    const others = draft.blocks;
    const lanes = draft.targetsOf(short);
    const block = draft.add(name, { ...short, label: short.label ?? label });
    draft.rewire(
      block,
      lanes.map((lane) => lane ?? []),
    );
    draft.setOptionalJoins(block, short.optional);
    if (short.sent_by) draft.setDispatchers(block, short.sent_by);
    placeBelow(anchor, [block], others);
    return [block, short];
  });
}

export function anchorOf(draft: Draft, { after, branch }: EditOf<"add" | "paste">): Block | undefined {
  if (after === undefined && branch !== undefined)
    throw mistake("A branch needs `after`, the block that has it.", "branch");
  return after === undefined ? undefined : within(["after"], () => draft.named(after));
}

export function add(draft: Draft, edit: EditOf<"add">): void {
  const anchor = anchorOf(draft, edit);
  const [block] = create(draft, edit, anchor);
  if (anchor) link(draft, anchor, [block], edit.branch);
}

/** A new filter or decision leads on by its first branch, unless its own `next` already leads there. */
export function insert(draft: Draft, edit: EditOf<"insert">): void {
  const [source, target] = endsOf(draft, edit);
  const [block, short] = create(draft, edit, source);
  redirect(draft, source, target, [block.id], edit.branch);
  if (!draft.lanes(block).flat().includes(target.id)) link(draft, block, [target], short.branches ? 1 : undefined);
}
