// `check`, and `check --live`, on what a push would send.
import { join, posix } from "node:path";
import type { Catalogue } from "../lint/live/catalogue.ts";
import { Instance } from "../lint/live/instance.ts";
import { rulesFor } from "../lint/live/rules.ts";
import type { Finding } from "../lint/rule.ts";
import { Project } from "../project/project.ts";
import { toInstance } from "../refactor/instance-names.ts";
import type { InstanceContext } from "../sources/context.ts";
import { repoPathOf } from "../sources/instance.ts";
import { type PlaybookOrFunction, restTypeOf } from "../sources/playbook-or-function.ts";
import { fetchCatalogue, functionOf } from "./catalogue.ts";
import type { Sync } from "./sync.ts";

/** The errors and warnings of each item, as it is in the files. */
export async function checkBeforePush(
  items: PlaybookOrFunction[],
  sync: Sync,
  live: boolean,
  { workspace, remark }: InstanceContext,
) {
  const { soar, copy, repository, mapping } = sync;
  const needsCatalogue = live && items.some(({ kind }) => kind === "playbook");
  const catalogue = needsCatalogue && afterPush(await fetchCatalogue(soar, remark), items, String(repository.name));
  const project = new Project(workspace, {
    rules: catalogue ? rulesFor(new Instance(catalogue, toInstance(mapping))) : [],
  });
  const findings = new Map<PlaybookOrFunction | undefined, Finding[]>();
  for (const item of items) {
    const path = copy.isOnDisk ? item.jsonPath : join(copy.folder, `${repoPathOf(restTypeOf(item), item.name)}.json`);
    const target = await project.targetAt(path);
    if (item.kind === "classic" || project.ignores(target)) continue;
    if (!copy.isOnDisk) target.local = undefined;
    const all = project.allFindings({ ...item, name: posix.basename(item.name) }, target);
    // A folder may hold only part of a repository, and what the instance has is known better from the instance.
    const isSettled = ({ rule }: Finding) =>
      rule === "missing-callee" && catalogue && catalogue.playbooks && catalogue.functions;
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
  const playbooks = items.flatMap(({ kind, name }) => (kind === "function" ? [] : `${repository}/${name}`));
  return {
    ...catalogue,
    functions: catalogue.functions && [...functions, ...catalogue.functions],
    playbooks: catalogue.playbooks && [...playbooks, ...catalogue.playbooks],
  };
}
