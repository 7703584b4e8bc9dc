// `check`, and `check --live`, on what a push would send.
import { join, posix } from "node:path";
import { childForm, isIncompleteAction } from "../analysis/forms.ts";
import type { Catalogue } from "../lint/live/catalogue.ts";
import { Instance } from "../lint/live/instance.ts";
import { rulesFor } from "../lint/live/rules.ts";
import type { Finding } from "../lint/rule.ts";
import { blocksOf } from "../playbook/blocks.ts";
import { withClassicBlocks } from "../project/check-classic.ts";
import { Project } from "../project/project.ts";
import { toInstance } from "../refactor/instance-names.ts";
import type { InstanceContext } from "../sources/context.ts";
import { repoPathOf } from "../sources/instance.ts";
import { type PlaybookOrFunction, restTypeOf } from "../sources/playbook-or-function.ts";
import { fetchCatalogue, functionOf } from "./catalogue.ts";
import type { Sync } from "./sync.ts";

/** The instance as it will be once the items are there. Without `live`, it is read only to fill an action. */
export async function instanceAfter(
  items: PlaybookOrFunction[],
  { soar, repository, mapping }: Sync,
  live: boolean,
  remark: (text: string) => void,
): Promise<Instance | undefined> {
  const needsIt = (item: PlaybookOrFunction) =>
    live ? item.kind !== "function" : item.kind === "playbook" && blocksOf(item.playbook).some(isIncompleteAction);
  if (!items.some(needsIt)) return undefined;
  return new Instance(
    afterPush(await fetchCatalogue(soar, remark), items, String(repository.name)),
    toInstance(mapping),
  );
}

/** The errors and warnings of each item, with the live rules if there is an `instance`. */
export async function checkBeforePush(
  items: PlaybookOrFunction[],
  { copy }: Sync,
  instance: Instance | undefined,
  { workspace }: InstanceContext,
) {
  const project = new Project(workspace, { rules: instance ? rulesFor(instance) : [] });
  const knowsCallees = instance?.catalogue.playbooks && instance.catalogue.functions;
  const findings = new Map<PlaybookOrFunction | undefined, Finding[]>();
  for (const item of items) {
    const path = copy.isOnDisk ? item.jsonPath : join(copy.folder, `${repoPathOf(restTypeOf(item), item.name)}.json`);
    const target = await project.targetAt(path);
    if (project.ignores(target)) continue;
    if (!copy.isOnDisk) target.local = undefined;
    const found = project.allFindings({ ...item, name: posix.basename(item.name) }, target);
    const all = item.kind === "classic" ? withClassicBlocks(found, item) : found;
    // For a block, `not-installed` says the same.
    const isSettled = ({ rule }: Finding) => rule === "missing-callee" && knowsCallees && item.kind !== "classic";
    const open = project.notInBaseline(all, target).filter((one) => one.severity !== "notice" && !isSettled(one));
    findings.set(item, open);
  }
  return findings;
}

/** A playbook may call what arrives together with it. */
function afterPush(catalogue: Catalogue, items: PlaybookOrFunction[], repository: string): Catalogue {
  const functions = items.flatMap((item) =>
    item.kind === "function" ? functionOf({ ...item.document, name: item.name }, repository) : [],
  );
  const playbooks = items.flatMap((item) => {
    const form = childForm(item.kind === "playbook" ? item.playbook.coa : {});
    return item.kind === "function" ? [] : { name: `${repository}/${item.name}`, ...form };
  });
  const names = playbooks.map(({ name }) => name);
  return {
    ...catalogue,
    functions: catalogue.functions && [...functions, ...catalogue.functions],
    playbooks: catalogue.playbooks && [...names, ...catalogue.playbooks],
    inputPlaybooks: [
      ...playbooks.filter(({ type }) => type === "data"),
      ...(catalogue.inputPlaybooks ?? []).filter(({ name }) => !names.includes(name)),
    ],
  };
}
