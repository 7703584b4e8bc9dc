import { CATALOGUE, CATALOGUE_VERSION, type Catalogue } from "../lint/live/catalogue.ts";
import { Instance } from "../lint/live/instance.ts";
import { rulesFor } from "../lint/live/rules.ts";
import type { RuleSet } from "../lint/rule.ts";
import { readText } from "../platform/config-files.ts";
import { InputError } from "../platform/errors.ts";
import { isObject } from "../platform/json.ts";
import type { Workspace } from "../platform/workspace.ts";
import { parseJson } from "../playbook/parse.ts";
import { toInstance } from "../refactor/instance-names.ts";
import { connectSoar } from "../soar/client.ts";
import type { InstanceContext } from "../sources/context.ts";
import { fetchCatalogue } from "./catalogue.ts";
import { mappingFor } from "./mapping.ts";
import { folderOf } from "./working-copy.ts";

/** The rules of `check --live` and `check --catalogue`. */
export async function liveRules(...given: Parameters<typeof liveInstance>): Promise<RuleSet> {
  return rulesFor(await liveInstance(...given));
}

/** It sees the playbooks as a push would map them. */
export async function liveInstance(
  context: InstanceContext,
  { paths = [], catalogue: file }: { paths?: string[]; catalogue?: string },
): Promise<Instance> {
  const { workspace } = context;
  const catalogue =
    file === undefined
      ? await fetchCatalogue(await connectSoar(context), context.remark)
      : readCatalogue(file, workspace);
  // What is on the instance has been mapped already.
  const source = (paths.length > 0 ? paths : ["."]).find((path) => !path.startsWith("soar:"));
  const mapping = source === undefined ? {} : await mappingFor(folderOf(source, workspace), catalogue, workspace);
  return new Instance(catalogue, toInstance(mapping), source !== undefined);
}

export function readCatalogue(path: string, workspace: Workspace): Catalogue {
  const content = parseJson(readText(workspace.locate(path)), path);
  if (isObject(content) && Number(content.version) > CATALOGUE_VERSION && "instance" in content)
    throw new InputError(`${path}: was saved by a newer soarctl. Upgrade, or delete it and save it again.`);
  const fault = CATALOGUE(content);
  if (!fault) return content as Catalogue;
  throw new InputError(
    `${path}: is not a catalogue (${fault.path.join(".") || "the file"}: expected ${fault.expected}). Name another file, or delete it and run \`soarctl soar catalogue save\`.`,
  );
}
