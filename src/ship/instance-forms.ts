// The forms that the instance in use, and a saved catalogue, give to commands that otherwise work on files alone.
import { join } from "node:path";
import type { FormSource } from "../analysis/forms.ts";
import type { Catalogue } from "../lint/live/catalogue.ts";
import { Instance } from "../lint/live/instance.ts";
import { type Config, loadConfig } from "../platform/config.ts";
import { describeError, OutsideError, UserError } from "../platform/errors.ts";
import { isInterference } from "../platform/redo.ts";
import type { Workspace } from "../platform/workspace.ts";
import type { Block } from "../playbook/schema.ts";
import type { InstanceForms } from "../project/find-forms.ts";
import { toInstance } from "../refactor/instance-names.ts";
import { SOAR_SETTINGS } from "../soar/settings.ts";
import type { InstanceContext } from "../sources/context.ts";
import { folderAbove } from "../sources/disk.ts";
import { CATALOGUE_FILE, readCatalogue } from "./catalogue-file.ts";
import { mappingFor } from "./mapping.ts";

/** Someone who is only writing a file should not wait out a VPN that is down. */
const PATIENCE_MS = 8000;

type AuthorContext = InstanceContext & { gate: { config(): Promise<Config> } };

/** A `catalogue` that is named stands in for the instance. Any other source that fails is passed over, with a remark. */
export function instanceForms(
  context: AuthorContext,
  { catalogue, readsFiles = true }: { catalogue?: string; readsFiles?: boolean },
): InstanceForms {
  const { workspace, remark } = context;
  let hasFailed = false;
  const live = async (folder: string, blocks: Block[]) => {
    if (hasFailed || !(await isInUse(await context.gate.config()))) return undefined;
    const [{ connectSoar }, { fetchForms }, { instanceNameOf }] = await Promise.all([
      import("../soar/client.ts"),
      import("./catalogue.ts"),
      import("../sources/instance.ts"),
    ]);
    const patience = AbortSignal.timeout(PATIENCE_MS);
    const signal = AbortSignal.any([context.signal, patience]);
    const soar = await connectSoar({ ...context, signal });
    const rename = toInstance(readsFiles ? await mappingFor(folder, instanceNameOf(soar), workspace) : {});
    const forms = await fetchForms(soar, blocks, rename).catch((error) => {
      throw patience.aborted ? new OutsideError(`It gave no answer in ${PATIENCE_MS / 1000} seconds.`) : error;
    });
    return new Instance(forms, rename);
  };

  return async (folder, blocks) => {
    if (catalogue !== undefined)
      return [sourceOf(await mappedFor(folder, readCatalogue(catalogue, workspace), workspace))];
    const instance = await live(folder, blocks).catch((error) => {
      hasFailed = true;
      return passOver("the instance", error, context);
    });
    const saved = readsFiles ? await savedAround(folder, { workspace, remark }) : undefined;
    return [instance, saved].flatMap((one) => (one ? sourceOf(one) : []));
  };
}

/**
 * An instance is in use when the caller's own settings give its URL, or they asked for it by name. A file that merely lies in
 * the folder may be anybody's, and must not take a local command onto the network.
 */
async function isInUse(config: Config): Promise<boolean> {
  const own = config.chosen === undefined ? await loadConfig({ file: config.namedFile, ignoreFound: true }) : config;
  return own.read(SOAR_SETTINGS).url !== undefined;
}

/** The nearest catalogue that was saved under the usual name. */
export async function savedAround(
  folder: string,
  context: Pick<InstanceContext, "workspace" | "remark">,
): Promise<Instance | undefined> {
  const { workspace } = context;
  const holder = folderAbove(folder, CATALOGUE_FILE, workspace);
  if (holder === undefined) return undefined;
  try {
    return await mappedFor(folder, readCatalogue(join(holder, CATALOGUE_FILE), workspace), workspace);
  } catch (error) {
    return passOver(CATALOGUE_FILE, error, context);
  }
}

async function mappedFor(folder: string, catalogue: Catalogue, workspace: Workspace): Promise<Instance> {
  return new Instance(catalogue, toInstance(await mappingFor(folder, catalogue, workspace)));
}

function sourceOf(instance: Instance): FormSource {
  return (block) => instance.formOf(block);
}

function passOver(source: string, error: unknown, { remark }: Pick<InstanceContext, "remark">): undefined {
  if (!(error instanceof UserError) || isInterference(error)) throw error;
  remark(`No block was filled from ${source}: ${describeError(error)}`);
  return undefined;
}
