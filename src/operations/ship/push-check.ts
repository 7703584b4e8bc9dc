// `check`, and `check --live`, on what a push would send.
import { dirname, join } from "node:path";
import type { Context } from "../../gate/operation.ts";
import type { Catalogue } from "../../lint/live/catalogue.ts";
import { Instance } from "../../lint/live/instance.ts";
import { rulesFor } from "../../lint/live/rules.ts";
import type { Finding } from "../../lint/rule.ts";
import { toInstance } from "../../refactor/instance-names.ts";
import { fetchCatalogue, functionOf } from "../../sources/catalogue.ts";
import { placeOf } from "../../sources/instance.ts";
import { type Item, typeOf } from "../../sources/item.ts";
import { Project } from "../lint/project.ts";
import type { Sync } from "./sync.ts";

/** The errors and warnings of each item, as it is in the files. */
export async function checkAll(items: Item[], sync: Sync, live: boolean, { workspace, remark }: Context) {
  const { soar, copy, repository, mapping } = sync;
  const needsCatalogue = live && items.some(({ kind }) => kind === "playbook");
  const catalogue = needsCatalogue && afterPush(await fetchCatalogue(soar, remark), items, String(repository.name));
  const project = new Project(workspace, {
    rules: catalogue ? rulesFor(new Instance(catalogue, toInstance(mapping))) : [],
  });
  const findings = new Map<Item | undefined, Finding[]>();
  for (const item of items) {
    const path = copy.isOnDisk ? item.jsonPath : join(copy.folder, `${placeOf(typeOf(item), item.name)}.json`);
    const place = await project.placeOf(dirname(path));
    if (item.kind === "classic" || project.ignores(place, path)) continue;
    const home = copy.isOnDisk ? project.homeAround(place) : undefined;
    const all = project.allFindings(
      { ...item, name: item.name.slice(item.name.lastIndexOf("/") + 1) },
      path,
      place,
      home,
    );
    // A folder may hold only part of a repository, and what the instance has is known better from the instance.
    const isSettled = ({ rule }: Finding) =>
      rule === "missing-callee" && catalogue && catalogue.playbooks && catalogue.functions;
    const open = project.notInBaseline(all, path, place).filter((one) => one.severity !== "notice" && !isSettled(one));
    findings.set(item, open);
  }
  return findings;
}

/** A playbook may call what arrives together with it. */
function afterPush(catalogue: Catalogue, items: Item[], repository: string): Catalogue {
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
