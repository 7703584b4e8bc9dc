import type { Draft } from "../draft.ts";
import { layOut } from "../layout.ts";
import { mistake, within } from "../mistakes.ts";
import { add, insert } from "./add.ts";
import { paste } from "./paste.ts";
import { rename } from "./rename.ts";
import { checkedEdit, type Edit } from "./schema.ts";
import { setFields, setSettings } from "./set.ts";
import { connect, disconnect, remove } from "./wiring.ts";

/** Makes one edit or a list of them, in order. After a mistake the draft is half changed, and must be thrown away. */
export function applyEdits(draft: Draft, edits: unknown): void {
  if (Array.isArray(edits))
    for (const [at, edit] of edits.entries()) within([at], () => apply(draft, checkedEdit(edit)));
  else apply(draft, checkedEdit(edits));
}

function apply(draft: Draft, edit: Edit): void {
  if (draft.playbook.coa.data.customCode && edit.op !== "settings")
    throw mistake(
      "This playbook's whole file is custom code, so its blocks do not run. Change file_code with the op settings.",
    );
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
      within(["block"], () => setFields(draft, block, edit.block));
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
      paste(draft, edit);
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
