// The forms that other blocks record. Any of them may be stale or wrong, so only what they all say is taken.
import { isDeepStrictEqual } from "node:util";
import { calleeOf } from "../playbook/blocks.ts";
import type { Block } from "../playbook/schema.ts";
import { isUnderstood } from "../playbook/shape.ts";
import {
  type ActionForm,
  actionFormIn,
  assetsOf,
  type ChildForm,
  type Form,
  type FunctionForm,
  functionFormIn,
  isSameApp,
  isUndescribed,
} from "./forms.ts";

interface Sighting {
  form: Form;
  action?: string | null;
  /** The playbook that holds it. */
  path: string;
}

/** The form, or the two playbooks that disagree on it, or both if they agree on a part. */
interface Consensus {
  form?: Form;
  dispute?: [path: string, path: string];
}

export class SiblingForms {
  private readonly sightings = new Map<string, Sighting[]>();

  add(path: string, blocks: Block[]): void {
    for (const block of blocks) {
      const form = isUnderstood(block) ? recordedIn(block) : undefined;
      if (!form) continue;
      const action = block.type === "action" ? block.data.action : undefined;
      for (const key of keysOf(block)) {
        if (!this.sightings.has(key)) this.sightings.set(key, []);
        this.sightings.get(key)?.push({ form, action, path });
      }
    }
  }

  find(block: Block): Consensus {
    const all = keysOf(block).flatMap((key) => this.sightings.get(key) ?? []);
    if (block.type === "action") return actionFrom(all, block.data.action);
    const dispute = disputeIn(all, ({ form }) => signatureOf(form as FunctionForm | ChildForm));
    return dispute ? { dispute } : { form: all[0]?.form };
  }
}

function keysOf(block: Block): string[] {
  // SOAR matches assets' names in lower case.
  if (block.type === "action") return assetsOf(block).map((asset) => `asset ${asset.toLowerCase()}`);
  return calleeOf(block) ? [`${block.type} ${calleeOf(block)}`] : [];
}

/** Nothing for a block that was itself never filled. */
function recordedIn(block: Block): Form | undefined {
  if (block.type === "action") {
    const form = actionFormIn(block);
    return form.app && form.appId ? form : undefined;
  }
  if (block.type === "playbook" && block.data.playbookType === "data")
    return { kind: "playbook", type: "data", inputs: Object.keys(block.data.inputs ?? {}).filter(Boolean) };
  const form = block.type === "utility" ? functionFormIn(block) : undefined;
  return form && !isUndescribed(form) ? form : undefined;
}

function signatureOf({ inputs }: FunctionForm | ChildForm): string[] {
  return inputs.map((input) => (typeof input === "string" ? input : `${input.name} ${input.isList}`)).sort();
}

function disputeIn([first, ...rest]: Sighting[], valueIn: (one: Sighting) => unknown): Consensus["dispute"] {
  const other = first && rest.find((one) => !isDeepStrictEqual(valueIn(one), valueIn(first)));
  return other && [first.path, other.path];
}

function actionFrom(onAsset: Sighting[], action: unknown): Consensus {
  const formOf = ({ form }: Sighting) => form as ActionForm;
  const leading = onAsset.find((one) => typeof formOf(one).appId === "string") ?? onAsset[0];
  if (!leading) return {};
  const otherApp = onAsset.find((one) => !isSameApp(formOf(one), formOf(leading)));
  if (otherApp) return { dispute: [leading.path, otherApp.path] };

  const app = { kind: "action", app: formOf(leading).app, appId: formOf(leading).appId } as const;
  const alike = onAsset.filter((one) => one.action === action && formOf(one).type);
  const [first, ...rest] = alike.map(formOf);
  const dispute = disputeIn(alike, (one) => [
    formOf(one).type,
    formOf(one)
      .required?.map(({ name }) => name)
      .sort(),
  ]);
  const required = first?.required?.flatMap(({ default: preset, ...parameter }) => {
    const theirs = rest.map((form) => form.required?.find(({ name }) => name === parameter.name));
    if (theirs.includes(undefined)) return [];
    const isAgreed = preset !== undefined && theirs.every((one) => one?.default === preset);
    return isAgreed ? { ...parameter, default: preset } : parameter;
  });
  // Versions of an app differ. Without a type the block still counts as incomplete, so an instance will settle it.
  return { form: { ...app, type: dispute ? undefined : first?.type, required }, dispute };
}
