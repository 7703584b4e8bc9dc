// How a comparison is put to the user, and how to go on from it.
import { hint } from "../platform/hint.ts";
import { type Comparison, STATES, type Sync } from "./sync.ts";

export function stateText({ state, cause }: Comparison): string {
  return cause ? `${STATES[state]} (${cause})` : STATES[state];
}

export function mergeAdvice({ base, local, onInstance, path }: Comparison, { soar, copy, mapping }: Sync): string {
  // The instance's revisions would bring its names into the files.
  if (Object.keys(mapping).length > 0) return "pull it into a second folder under the same map file, and merge the two";
  if (!copy.isOnDisk || base?.id === undefined || local?.kind !== "playbook" || onInstance?.kind !== "playbook")
    return hint`see \`soarctl status --diff\`, then merge the two`;
  const [old, file, theirs] = [`soar:${base.id}`, shellWord(path), `soar:${onInstance.id}`];
  return soar.instance === undefined
    ? hint`merge the two with \`soarctl merge ${old} ${file} ${theirs} --out ${file}\``
    : hint`merge the two with \`soarctl merge ${old} ${file} ${theirs} --out ${file} --instance ${shellWord(soar.instance)}\``;
}

/** A playbook's name may hold anything, and the command is meant to be pasted. */
function shellWord(word: string): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
