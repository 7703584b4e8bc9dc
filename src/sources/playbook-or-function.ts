// What moves between a folder and an instance: a playbook of either editor, or a custom function, with both its halves.
import { hash } from "node:crypto";
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { soarJson } from "../playbook/json.ts";
import { normalisePython } from "../playbook/seal.ts";
import { withRepositoryIds } from "../refactor/instance-names.ts";
import type { SoarClient } from "../soar/client.ts";
import { packPair, pairsInArchive } from "./archive.ts";
import { cleanText } from "./clean-text.ts";
import { archiveAt, notAnExport, pairOf, type Remote, type RestType } from "./instance.ts";
import { type Loaded, type LoadedDocument, type LoadedPlaybook, loadPair } from "./load.ts";

/** Its `name` is the one on the instance, which may have a folder. */
export type PlaybookOrFunction = (LoadedPlaybook | LoadedDocument) & { python: string };

export type InstanceCopy = PlaybookOrFunction & Pick<Remote, "id" | "active"> & { archive: Buffer };

export function restTypeOf({ kind }: Pick<Loaded, "kind">): RestType {
  return kind === "function" ? "custom_function" : "playbook";
}

export function withBothHalves(loaded: Loaded): PlaybookOrFunction {
  if (loaded.kind === "python-only") throw new InputError(`${loaded.jsonPath}: is missing. Restore it from git.`);
  if (loaded.python !== undefined) return loaded as PlaybookOrFunction;
  const remedy = loaded.kind === "playbook" ? hint`\`soarctl compile\` writes it.` : "Restore it from git.";
  throw new InputError(`${loaded.pythonPath}: is missing. ${remedy}`);
}

/** The one whole pair that an export holds, and its name on the instance, folder included. */
export function readExport(archive: Uint8Array, path: string): PlaybookOrFunction {
  const [loaded, ...others] = pairsInArchive(archive, path, { keepsFolder: true }).flatMap(
    (pair) => loadPair(pair) ?? [],
  );
  if (!loaded || others.length > 0)
    throw new InputError(
      hint`${path}: must hold exactly one playbook or custom function. \`soarctl pack\` makes such archives.`,
    );
  return { ...withBothHalves(loaded), name: loaded.pair.stem };
}

export async function download(soar: SoarClient, remote: Remote): Promise<InstanceCopy> {
  const archive = await archiveAt(soar, remote);
  const loaded = loadPair(pairOf(remote, archive));
  if (!loaded) throw notAnExport(remote);
  return { ...withBothHalves(loaded), name: remote.name, id: remote.id, active: remote.active, archive };
}

/** The archive that imports it under its name. */
export function archiveOf(item: PlaybookOrFunction): Buffer {
  return packPair(item.name, cleanText(item, item.python));
}

/** Each save stamps these anew. */
export const STAMPS = { create_time: undefined, custom_function_id: undefined, platform_version: undefined };

const fingerprints = new WeakMap<PlaybookOrFunction, string>();

/** Equal for two copies that differ only in spelling, line ends and what an instance stamps on them. */
export function fingerprintOf(item: PlaybookOrFunction): string {
  const known =
    fingerprints.get(item) ?? hash("sha256", `${soarJson(withoutStamps(item))}\0${normalisePython(item.python)}`);
  fingerprints.set(item, known);
  return known;
}

function withoutStamps(item: PlaybookOrFunction): object {
  if (item.kind !== "playbook") return { ...item.document, ...STAMPS };
  const { coa, ...top } = withRepositoryIds(item.playbook, () => 0);
  return { ...top, ...STAMPS, coa: { ...coa, data: { ...coa.data, hash: undefined } } };
}
