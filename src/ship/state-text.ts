// How a comparison is put to the user, and how to go on from it.
import { type Comparison, STATES, type Sync } from "./sync.ts";

export function stateText({ state, cause }: Comparison): string {
  return cause ? `${STATES[state]} (${cause})` : STATES[state];
}

export function mergeAdvice({ base, local, onInstance, path }: Comparison, { soar, copy, mapping }: Sync): string {
  // The instance's revisions would bring its names into the files.
  if (Object.keys(mapping).length > 0) return "pull it into a second folder under the same map file, and merge the two";
  if (!copy.isOnDisk || base?.id === undefined || local?.kind !== "playbook" || onInstance?.kind !== "playbook")
    return "see `soarctl status --diff`, then merge the two";
  const instance = soar.instance === undefined ? [] : ["--instance", soar.instance];
  const words = [`soar:${base.id}`, path, `soar:${onInstance.id}`, "--out", path, ...instance];
  return `merge the two with \`soarctl merge ${words.map(shellWord).join(" ")}\``;
}

/** A playbook's name may hold anything, and the command is meant to be pasted. */
function shellWord(word: string): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
