// Finds the forms of blocks that were just written: in the callee itself, on the instance, in a catalogue, or in a sibling.
import { dirname } from "node:path";
import { resolveCall } from "../analysis/callees.ts";
import { type Filling, type Form, type FormSource, isSameApp } from "../analysis/forms.ts";
import type { Block } from "../playbook/schema.ts";
import type { Project } from "./project.ts";
import type { Siblings } from "./siblings.ts";

/** What an instance, and then a saved catalogue, say of some blocks that belong in a folder. */
export type InstanceForms = (folder: string, blocks: Block[]) => Promise<FormSource[]>;

export interface FormPlaces {
  /** Without it, no file is read. */
  files?: { project: Project; siblings: Siblings };
  instanceForms: InstanceForms;
  /** Callees that are not on disk yet. */
  unsaved?(block: Block, caller: string): Form | undefined;
  remark(text: string): void;
}

/** The blocks of one playbook, and where its `.json` is or will be. */
export interface Wanted {
  path: string;
  blocks: Block[];
}

/** The fillings of each playbook. An instance is asked once for each folder, and not at all if files say everything. */
export async function findForms(wanted: Wanted[], places: FormPlaces): Promise<Filling[][]> {
  const { files, instanceForms, unsaved, remark } = places;
  const forms = new Map<Block, Form | undefined>();
  const open = new Map<string, Block[]>();
  for (const { path, blocks } of wanted) {
    const callees =
      files && blocks.some(({ type }) => type !== "action") ? await calleesOf(path, files.project) : undefined;
    for (const block of blocks) {
      forms.set(block, unsaved?.(block, path) ?? callees?.(block));
      if (!forms.get(block)) open.set(dirname(path), [...(open.get(dirname(path)) ?? []), block]);
    }
  }
  for (const [folder, blocks] of open) {
    const sources = await instanceForms(folder, blocks);
    for (const block of blocks) {
      const known = sources.reduce<Form | undefined>((form, source) => joined(form, source(block)), undefined);
      const consensus = isWhole(known) ? undefined : files?.siblings.around(folder).find(block);
      forms.set(block, joined(known, consensus?.form));
      if (consensus?.dispute && !isWhole(forms.get(block))) remark(disputeText(block, consensus.dispute));
    }
  }
  return wanted.map(({ blocks }) =>
    blocks.flatMap((block) => {
      const form = forms.get(block);
      return form ? { fill: block.id, form } : [];
    }),
  );
}

/** A function or child of this repository is what will be pushed with the block, so its word beats the instance's. */
async function calleesOf(path: string, project: Project): Promise<FormSource> {
  const { settings, local } = await project.targetAt(path);
  const library = project.repositories.libraryFor(path, settings, local);
  return (block) => {
    const callee = resolveCall(block, library);
    return callee?.certain ? callee.form : undefined;
  };
}

export function isWhole(form: Form | undefined): boolean {
  return form !== undefined && (form.kind !== "action" || (!!form.appId && !!form.type));
}

/** A weaker source adds only an app's id, which an older catalogue lacks. An action that the app lacks stays unknown. */
export function joined(strong: Form | undefined, weak: Form | undefined): Form | undefined {
  if (strong?.kind !== "action" || weak?.kind !== "action") return strong ?? weak;
  return isSameApp(strong, weak) ? { ...strong, appId: strong.appId ?? weak.appId } : strong;
}

export function disputeText({ data }: Block, dispute: [string, string]): string {
  const who = dispute[0] === dispute[1] ? `blocks of ${dispute[0]}` : dispute.join(" and ");
  return `${data.functionName}: ${who} disagree on what it calls, so it was not filled in full from them.`;
}
