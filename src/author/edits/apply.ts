import type { Draft } from "../draft.ts";
import { layOut } from "../layout.ts";
import { within } from "../mistakes.ts";
import { add, insert } from "./add.ts";
import { CodeKeeper } from "./code-keeper.ts";
import { paste } from "./paste.ts";
import { rename } from "./rename.ts";
import { checkedEdit, type Edit } from "./schema.ts";
import { setFields, setSettings } from "./set.ts";
import { connect, disconnect, remove } from "./wiring.ts";

/** Makes one edit or a list of them, in order. After a mistake the draft is half changed, and must be thrown away. */
export function applyEdits(draft: Draft, edits: unknown): void {
  const code = new CodeKeeper(draft);
  const make = (given: unknown) => {
    const edit = checkedEdit(given);
    if (movesReferences(edit)) code.catchUp();
    apply(draft, edit, code);
    if (edit.op === "rename") code.accept();
    else if (movesReferences(edit) || writesCode(edit)) code.catchUp();
  };
  if (Array.isArray(edits)) for (const [at, edit] of edits.entries()) within([at], () => make(edit));
  else make(edits);
  code.finish();
}

function movesReferences(edit: Edit): boolean {
  return (
    edit.op === "rename" || (edit.op === "set" && ["questions", "branches", "outputs"].some((key) => key in edit.block))
  );
}

function writesCode(edit: Edit): boolean {
  const fields = "block" in edit ? edit.block : edit.op === "settings" ? edit.settings : {};
  return edit.op === "paste" || Object.keys(fields).some((key) => key.endsWith("code") || key === "extra");
}

function apply(draft: Draft, edit: Edit, code: CodeKeeper): void {
  const named = (name: string) => within(["name"], () => draft.named(name));
  switch (edit.op) {
    case "add":
      add(draft, edit);
      break;
    case "insert":
      insert(draft, edit);
      break;
    case "set": {
      const block = named(edit.name);
      const shift = within(["block"], () => setFields(draft, block, edit.block));
      if ("function_code" in edit.block) code.pasted.delete(block.id);
      if (shift) code.shift(shift);
      break;
    }
    case "remove":
      remove(draft, named(edit.name), edit.reconnect);
      break;
    case "connect":
      connect(draft, edit);
      break;
    case "disconnect":
      disconnect(draft, edit);
      break;
    case "rename":
      rename(draft, named(edit.name), edit.to);
      break;
    case "paste":
      for (const { id } of paste(draft, edit)) code.pasted.add(id);
      break;
    case "settings":
      within(["settings"], () => setSettings(draft, edit.settings));
      break;
    case "move":
      Object.assign(named(edit.name), { x: edit.x, y: edit.y });
      break;
    case "tidy":
      layOut(draft.playbook);
      break;
    default:
      edit satisfies never;
  }
}
