// The names in a playbook that belong to one instance: its assets, repositories and labels.
import { readPython } from "../languages/python/read.ts";
import { type Replacement, rewritten, withValue } from "../languages/python/rewrite.ts";
import { isStringNode, literalOf, stringValue } from "../languages/python/strings.ts";
import { elementsOf, type Node } from "../languages/python/tree.ts";
import { isAction } from "../playbook/blocks.ts";
import { mapCode } from "../playbook/custom-code.ts";
import { phantomCallsIn } from "../playbook/phantom/calls.ts";
import type { Block, Playbook } from "../playbook/schema.ts";

export type NameKind = "assets" | "repositories" | "labels";
export interface Rename {
  (kind: NameKind, name: string): string;
  /** All the names that it may change, so that code which holds none need not be parsed. */
  only?: string[];
}
/** For each kind, the instance's name for each name in the source. */
export type Mapping = Partial<Record<NameKind, Record<string, string> | null>>;

export function toInstance(mapping: Mapping): Rename {
  return byMapping(mapping, (kind, name) => {
    const names = mapping[kind] ?? {};
    return Object.hasOwn(names, name) ? (names[name] as string) : name;
  });
}

export function byMapping(mapping: Mapping, rename: Rename): Rename {
  return Object.assign(rename, { only: Object.values(mapping).flatMap((names) => Object.entries(names ?? {}).flat()) });
}

/** The names in the source that the mapping turns into `name`. Only a single one can be mapped back. */
export function sourcesOf(mapping: Mapping, kind: NameKind, name: string): string[] {
  const names = mapping[kind] ?? {};
  const sources = Object.keys(names).filter((source) => names[source] === name);
  return sources.length > 0 || Object.hasOwn(names, name) ? sources : [name];
}

/** A copy with every such name replaced, in the blocks' settings and in the calls of their custom code. */
export function withNames(original: Playbook, rename: Rename): Playbook {
  const playbook = structuredClone(original);
  const { data } = playbook.coa;
  playbook.labels &&= playbook.labels.map((label) => label && rename("labels", label));
  for (const block of Object.values(data.nodes)) renameInSettings(block, rename);
  mapCode(playbook, ({ text }) => renameInCode(text, rename));
  return playbook;
}

/** The names of one kind that a playbook uses. */
export function namesIn(playbook: Playbook, wanted: NameKind): Set<string> {
  const names = new Set<string>();
  withNames(playbook, (kind, name) => {
    if (kind === wanted) names.add(name);
    return name;
  });
  return names;
}

function renameInSettings(block: Block, rename: Rename): void {
  if (isAction(block)) {
    block.data.connectorConfigs &&= block.data.connectorConfigs.map((asset) => asset && rename("assets", asset));
  } else if (block.type === "playbook") {
    block.data.playbookRepoName &&= rename("repositories", block.data.playbookRepoName);
  } else if (block.type === "utility") {
    const { customFunction, values } = block.data;
    if (customFunction?.repoName) customFunction.repoName = rename("repositories", customFunction.repoName);
    const relabel = values?.set_label;
    if (typeof relabel?.label === "string") relabel.label = rename("labels", relabel.label);
  } else if (block.type === "filter" || block.type === "decision") {
    for (const comparison of (block.data.conditions ?? []).flatMap(({ comparisons }) => comparisons ?? [])) {
      const { param, op, value } = comparison;
      if (op !== "==" && op !== "!=") continue;
      if (param === "container:label" && typeof value === "string") comparison.value = rename("labels", value);
      if (value === "container:label" && typeof param === "string") comparison.param = rename("labels", param);
    }
  }
}

/** Only literals in the places where the platform's own calls take such a name. */
export function renameInCode(python: string, rename: Rename): string {
  if (rename.only?.every((name) => !python.includes(name))) return python;
  const code = readPython(python, /assets|phantom\s*\.\s*(act|playbook|custom_function|set_label)\b/);
  const replacements: Replacement[] = [];
  const replace = (node: Node | undefined, change: (name: string) => string) => {
    const name = stringValue(node);
    if (node && name && change(name) !== name) replacements.push(withValue(node, change(name)));
  };
  const inAssets = (list: Node | undefined) => {
    for (const asset of elementsOf(list)) replace(asset, (name) => rename("assets", name));
  };
  // A list of assets is often put in a variable first, or passed through a helper.
  for (const { name, value } of code.names) if (name === "assets") inAssets(value);
  for (const { keywords } of code.calls) inAssets(keywords.get("assets"));
  for (const { api, arguments: given } of phantomCallsIn(code)) {
    if (api === "act") inAssets(given.get("assets"));
    else if (api === "set_label") replace(given.get("label"), (label) => rename("labels", label));
    else if (api === "playbook" || api === "custom_function")
      replacements.push(...inRepositoryPrefix(given.get(api), rename));
  }
  return rewritten(python, replacements);
}

/** The rest of the name may be worked out at run time, as in `"dev/" + name`. */
function inRepositoryPrefix(callee: Node | undefined, rename: Rename): Replacement[] {
  let head = callee;
  while (head && !isStringNode(head)) head = head.children[0];
  if (!head) return [];
  const { from, text } = literalOf(head);
  const repository = /^[^/{%\\]+(?=\/)/.exec(text)?.[0];
  return repository ? [{ from, to: from + repository.length, text: rename("repositories", repository) }] : [];
}

/** A block that calls a child also stores its repository's id, which differs between instances and never reaches the Python. */
export function withRepositoryIds(playbook: Playbook, idOf: (repository: string) => number | undefined): Playbook {
  const nodes = Object.entries(playbook.coa.data.nodes).map(([key, block]) => {
    if (block.type !== "playbook") return [key, block];
    const playbookRepo = idOf(block.data.playbookRepoName ?? "") ?? block.data.playbookRepo;
    return [key, { ...block, data: { ...block.data, playbookRepo } }];
  });
  return { ...playbook, coa: { ...playbook.coa, data: { ...playbook.coa.data, nodes: Object.fromEntries(nodes) } } };
}
