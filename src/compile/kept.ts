// What becomes of the saved functions that are in a style which we do not know, when their playbook changes.
import { usesName } from "../languages/python/read.ts";
import { hint } from "../platform/hint.ts";
import type { Compiled, EditorState, KeptFunction, Section } from "./compile.ts";

/** The kept functions that a change has touched, each with our text that takes its place. */
function replacedIn({ sections, state }: Compiled): { kept: KeptFunction; section: Section }[] {
  if (!state.kept?.size) return [];
  const placeOf = (role: string, id: string | undefined) => `${role} ${id}`;
  const ours = sections.filter(({ generated, isUnknown }) => !isUnknown && !state.kept?.has(generated));
  const byPlace = new Map(ours.map((section) => [placeOf(section.role, section.block?.id), section]));
  return [...state.kept.values()].flatMap((kept) => {
    const section = byPlace.get(placeOf(kept.role, kept.blockId));
    return section ? { kept, section } : [];
  });
}

const nameOf = ({ name }: Section) => (name ? `the function ${name}` : "the top of the file");

/** What the author of a change should know. */
export function notesOnStyle(compiled: Compiled): string[] {
  return replacedIn(compiled).map(
    ({ section }) =>
      `This rewrites ${nameOf(section)}, which was in a style that is new to soarctl. It is now in the style that soarctl knows.`,
  );
}

/** Why our text must not take the place of the saved one. */
export function lossesIn(compiled: Compiled): string[] {
  return replacedIn(compiled).flatMap(({ kept, section }) => {
    const { userCode, customCode } = section.block ?? {};
    const { variables = [], datapaths = [] } = kept.knowsBetter ?? {};
    const variable = variables.find((name) => !customCode && usesName(userCode ?? "", name));
    const datapath = datapaths.find((text) => section.text.includes(text));
    const loss =
      (variable && `would not define ${variable}, which its custom code uses`) ??
      (datapath && `does not agree with it on whether ${datapath} is a datapath`);
    if (loss)
      return `${nameOf(section)} is in a style that is new to soarctl, which ${loss}; make this change in the editor`;
    return kept.isSealed
      ? []
      : hint`${nameOf(section)} may have been edited by hand; \`soarctl compile --force\` first replaces it with the graph's`;
  });
}

/** Whether all of the Python is the compiler's or an editor's, so that it may be sealed. */
export function isVouchedFor({ sections, state: { kept } }: Compiled): boolean {
  return !kept || sections.every(({ generated }) => kept.get(generated)?.isSealed !== false);
}

/** For `--force`: text that may be a person's gives way to ours, wherever ours can do the same work. */
export function forced({ sections, state }: Compiled): EditorState {
  const unknown = new Set(sections.flatMap(({ isUnknown, generated }) => (isUnknown ? generated : [])));
  const staying = [...(state.kept ?? [])].filter(
    ([key, { isSealed, knowsBetter }]) => isSealed || unknown.has(key) || knowsBetter,
  );
  return { ...state, kept: new Map(staying.map(([key, kept]) => [key, { ...kept, isSealed: true }])) };
}
