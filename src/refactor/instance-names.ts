// The names in a playbook that belong to one instance: its assets, repositories and labels.
import { type Mention, mentionsIn } from "../analysis/mentions.ts";
import { readPython } from "../languages/python/read.ts";
import { type Replacement, rewritten } from "../languages/python/rewrite.ts";
import { isStringNode, literalOf } from "../languages/python/strings.ts";
import type { Node } from "../languages/python/tree.ts";
import { InputError } from "../platform/errors.ts";
import { shorten } from "../platform/text.ts";
import { codeFieldsOf, isInUse, mapCode } from "../playbook/custom-code.ts";
import { Graph } from "../playbook/graph.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { withName } from "./mentioned-names.ts";
import { renameInSettings } from "./named-settings.ts";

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
  renameInSettings(playbook, (kind, name) => (kind === "assets" || kind === "labels" ? rename(kind, name) : name));
  for (const block of Object.values(playbook.coa.data.nodes)) renameRepository(block, rename);
  mapCode(playbook, ({ text }) => renameInCode(text, rename));
  if (rename.only) assertCodeFollowed(original, playbook, rename);
  return playbook;
}

/** Code that works a name out at run time would ship with the source's, while the canvas shows the instance's. */
function assertCodeFollowed(original: Playbook, renamed: Playbook, rename: Rename): void {
  const graph = new Graph(original);
  const fields = codeFieldsOf(original).filter((code) => isInUse(code, graph));
  const mapped = (kind: NameKind) => (rename.only ?? []).filter((name) => isMapped(kind, name));
  const isMapped = (kind: NameKind, name: string) =>
    fields.some(({ text }) => holdsUnfollowed(text, kind, name)) && rename(kind, name) !== name;
  for (const { block, field, text } of fields) {
    const isRedrawn =
      field === "customCode" &&
      block &&
      JSON.stringify(block.data) !== JSON.stringify(renamed.coa.data.nodes[block.id]?.data);
    const mayMatter = isRedrawn || fields.some((code) => rename.only?.some((name) => code.text.includes(name)));
    for (const { kind, mention } of mayMatter ? namePlaces(text) : []) {
      const { node } = mention;
      const owner = block ? `The custom code of ${block.data.functionName}` : "The playbook's custom code";
      const isChanged = kind !== "repositories" && mention.name && rename(kind, mention.name) !== mention.name;
      const sharedAs = isChanged && mention.sharedAs();
      if (sharedAs)
        throw new InputError(
          `${owner} also uses \`${sharedAs}\` for something else, which mapping "${mention.name}" would change. Write the name in the call itself.`,
        );
      if (mention.name !== undefined || (kind === "repositories" && repositoryIn(node))) continue;
      const [name] = mapped(kind);
      if (name === undefined && !isRedrawn) continue;
      throw new InputError(
        `${owner} works out \`${shorten(node.text, 60)}\` as it runs, so ${name === undefined ? "its mapped name" : `"${name}"`} cannot be mapped there. Write the name in the call itself.`,
      );
    }
  }
}

/** Whether code has a name in a string that `renameInCode` does not reach. */
function holdsUnfollowed(python: string, kind: NameKind, name: string): boolean {
  const code = readPython(python, python.includes(name));
  const places = code.strings.length > 0 ? namePlaces(python) : [];
  const reached = new Set(places.map(({ mention: { node, offset } }) => offset + (headOf(node) ?? node).from));
  const isIt = (text: string) => text === name || (kind === "repositories" && text.startsWith(`${name}/`));
  return code.strings.some(({ node, text }) => isIt(text) && !reached.has(node.from));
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

function renameRepository({ type, data }: Block, rename: Rename): void {
  if (type === "playbook") data.playbookRepoName &&= rename("repositories", data.playbookRepoName);
  else if (type === "utility" && data.customFunction?.repoName)
    data.customFunction.repoName = rename("repositories", data.customFunction.repoName);
}

function namePlaces(python: string): { kind: NameKind; mention: Mention }[] {
  return mentionsIn([python], ["assets", "labels", "playbooks", "functions"]).map((mention) => ({
    kind: mention.kind === "assets" || mention.kind === "labels" ? mention.kind : "repositories",
    mention,
  }));
}

/** Only literals in the places where the platform's own calls take such a name. */
export function renameInCode(python: string, rename: Rename): string {
  if (rename.only?.every((name) => !python.includes(name))) return python;
  const replacements = namePlaces(python).flatMap(({ kind, mention }): Replacement[] => {
    const { name, node, offset } = mention;
    const prefix = kind === "repositories" ? repositoryIn(node) : undefined;
    if (prefix) return [{ from: offset + prefix.from, to: offset + prefix.to, text: rename(kind, prefix.text) }];
    return kind !== "repositories" && name && rename(kind, name) !== name
      ? [withName(mention, rename(kind, name))]
      : [];
  });
  return rewritten(python, replacements);
}

function headOf(expression: Node): Node | undefined {
  let head: Node | undefined = expression;
  while (head && !isStringNode(head)) head = head.children[0];
  return head;
}

/** The rest of the name may be worked out at run time, as in `"dev/" + name`. */
function repositoryIn(callee: Node): Replacement | undefined {
  const head = headOf(callee);
  const { from = 0, text = "" } = head ? literalOf(head) : {};
  const repository = /^[^/{%\\]+(?=\/)/.exec(text)?.[0];
  return repository ? { from, to: from + repository.length, text: repository } : undefined;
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
