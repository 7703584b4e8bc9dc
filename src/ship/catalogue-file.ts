// A catalogue as it is saved.
import { CATALOGUE, CATALOGUE_VERSION, type Catalogue } from "../lint/live/catalogue.ts";
import { readText } from "../platform/config-files.ts";
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { isObject } from "../platform/json.ts";
import type { Workspace } from "../platform/workspace.ts";
import { parseJson } from "../playbook/parse.ts";

export const CATALOGUE_FILE = "soar-catalogue.json";

export function readCatalogue(path: string, workspace: Workspace): Catalogue {
  const content = parseJson(readText(workspace.locate(path)), path);
  if (isObject(content) && Number(content.version) > CATALOGUE_VERSION && "instance" in content)
    throw new InputError(`${path}: was saved by a newer soarctl. Upgrade, or delete it and save it again.`);
  const fault = CATALOGUE(content);
  if (!fault) return content as Catalogue;
  throw new InputError(
    hint`${path}: is not a catalogue (${fault.path.join(".") || "the file"}: expected ${fault.expected}). Name another file, or delete it and run \`soarctl soar catalogue save\`.`,
  );
}
