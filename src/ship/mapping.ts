// One source for several instances: `soarctl.map.yaml`, and a playbook as each of them must have it.

import { join } from "node:path";
import * as z from "zod";
import { compile } from "../compile/compile.ts";
import { findDrift, isSafeToChange } from "../compile/drift.ts";
import { sealedPair } from "../compile/pair.ts";
import { readYaml } from "../platform/config-files.ts";
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import type { Workspace } from "../platform/workspace.ts";
import { soarJson } from "../playbook/json.ts";
import {
  byMapping,
  type Mapping,
  type Rename,
  renameInCode,
  sourcesOf,
  withNames,
  withRepositoryIds,
} from "../refactor/instance-names.ts";
import { folderAbove } from "../sources/disk.ts";
import type { InstanceName } from "../sources/instance.ts";
import type { PlaybookOrFunction } from "../sources/playbook-or-function.ts";

export const MAP_FILE = "soarctl.map.yaml";

// A name is written into custom code as it is, between quotes.
const name = z.string().regex(/^[^"'\\\p{Cc}]+$/u, "a name cannot be empty, or hold quotes or backslashes");
const names = z.record(name, name).nullish();
const mapFile = z.strictObject({
  version: z.literal(1).default(1),
  instances: z.record(z.string(), z.strictObject({ assets: names, repositories: names, labels: names }).nullable()),
});

/** From the nearest map file. An instance is listed by its name in the config, or by its host. */
export async function mappingFor(
  folder: string,
  { instance, host }: InstanceName,
  workspace: Workspace,
): Promise<Mapping> {
  const keys = [...new Set([instance, host])];
  const mapFolder = folderAbove(folder, MAP_FILE, workspace);
  if (mapFolder === undefined) return {};
  const path = join(mapFolder, MAP_FILE);
  const { instances } = await readYaml(workspace.locate(path), mapFile);
  const key = keys.find((candidate) => Object.hasOwn(instances, candidate));
  if (key !== undefined) return instances[key] ?? {};
  // A mistyped name must not send development's assets to production.
  throw new InputError(
    `${path}: lists ${Object.keys(instances).join(", ") || "no instance"}, but not ${keys.join(" or ")}. ` +
      hint`Choose one with --instance, or add "${keys[0]}": {} if this one needs no mapping.`,
  );
}

/** The mapping backwards, for what comes from the instance. */
export function toSource(mapping: Mapping, subject: string): Rename {
  return byMapping(mapping, (kind, name) => {
    const [source, ...others] = sourcesOf(mapping, kind, name);
    if (source !== undefined && others.length === 0) return source;
    const why =
      source === undefined
        ? `a push would turn it into "${mapping[kind]?.[name]}"`
        : `both "${source}" and "${others[0]}" are mapped to it`;
    throw new InputError(
      `${subject}: "${name}" cannot be mapped back, since ${why}. Change the playbook, or the ${kind} in ${MAP_FILE}.`,
    );
  });
}

/** The item itself if it holds no mapped name. Otherwise its graph is mapped and compiled, which must lose nothing. */
export function mapped(item: PlaybookOrFunction, rename: Rename): PlaybookOrFunction {
  if (item.kind !== "playbook") return mappedDocument(item, rename);
  let isTouched = false;
  const watched: Rename = (kind, name) => {
    isTouched ||= rename(kind, name) !== name;
    return rename(kind, name);
  };
  const playbook = withNames(item.playbook, Object.assign(watched, { only: rename.only }));
  isTouched ||= renameInCode(item.python, rename) !== item.python;
  if (!isTouched) return item;
  const drift = findDrift(item.playbook, item.python);
  if (!isSafeToChange(drift))
    throw new InputError(`${item.jsonPath}: cannot be mapped until its Python matches its graph: ${drift.reason}.`);
  return { ...item, playbook, ...sealedPair(compile(playbook, drift.compiled.state), item.json) };
}

/** With the id of each child's repository as `ids` has it. */
export function withIds(item: PlaybookOrFunction, ids: Map<string, number>): PlaybookOrFunction {
  if (item.kind !== "playbook" || !Object.values(item.playbook.coa.data.nodes).some(({ type }) => type === "playbook"))
    return item;
  const playbook = withRepositoryIds(item.playbook, (repository) => ids.get(repository));
  return { ...item, playbook, json: soarJson(playbook, item.json) };
}

/** The ids by which some playbooks know their children's repositories. */
export function idsUsedBy(items: (PlaybookOrFunction | undefined)[]): Map<string, number> {
  const blocks = items.flatMap((item) =>
    item?.kind === "playbook" ? Object.values(item.playbook.coa.data.nodes) : [],
  );
  const children = blocks.flatMap((block) => (block.type === "playbook" && block.data.playbookRepo ? block.data : []));
  return new Map(
    children.map(({ playbookRepoName, playbookRepo }) => [String(playbookRepoName), Number(playbookRepo)]),
  );
}

function mappedDocument(item: PlaybookOrFunction, rename: Rename): PlaybookOrFunction {
  const labels = item.kind === "classic" && Array.isArray(item.document.labels) ? item.document.labels : [];
  if (renameInCode(item.python, rename) === item.python && labels.every((label) => rename("labels", label) === label))
    return item;
  const what = item.kind === "classic" ? "a classic-editor playbook" : "a custom function";
  throw new InputError(
    `${item.jsonPath}: holds a name that ${MAP_FILE} maps, but ${what} has no graph to map it in. ` +
      (item.kind === "classic" ? "Convert it in SOAR first." : "Pass the name in as an input."),
  );
}
