import { Instance } from "../lint/live/instance.ts";
import { fillingRules } from "../lint/live/rules.ts";
import type { RuleSet } from "../lint/rule.ts";
import { toInstance } from "../refactor/instance-names.ts";
import { connectSoar } from "../soar/client.ts";
import type { InstanceContext } from "../sources/context.ts";
import { fetchCatalogue } from "./catalogue.ts";
import { readCatalogue } from "./catalogue-file.ts";
import { savedAround } from "./instance-forms.ts";
import { mappingFor } from "./mapping.ts";
import { folderOf } from "./working-copy.ts";

/** The instance of `check --live` and `check --catalogue`. It sees the playbooks as a push would map them. */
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

/** What lets a plain `check --fix` fill blocks from the saved catalogue around them, if there is one. */
export async function savedFillingRules(
  context: InstanceContext,
  { paths = [] }: { paths?: string[] },
): Promise<RuleSet> {
  const saved = await savedAround(folderOf(paths[0] ?? ".", context.workspace), context);
  return saved ? fillingRules(saved) : [];
}
