// From a playbook to its spec. What the short form cannot say is found by expanding it again, and goes in `extra`.
import { isDeepStrictEqual } from "node:util";
import type { EditorState } from "../../compile/compile.ts";
import type { JsonObject } from "../../platform/json.ts";
import { dispatchersOf, identifier } from "../../playbook/blocks.ts";
import { essenceOfBlock, essenceOfEdge, essenceOfSettings, settingsOf } from "../../playbook/field-classes.ts";
import type { Block, Edge, Playbook } from "../../playbook/schema.ts";
import { type Dialect, dialectOf, type Editor } from "../../playbook/versions/dialect.ts";
import { storedBy } from "../../playbook/versions/features.ts";
import { expandBlock, shrinkBlock } from "../blocks/block.ts";
import { oneOrList, type ShortBlock } from "../blocks/kind.ts";
import { END, START } from "../draft.ts";
import { edgesFor, type Lanes, lanesOf, withNexts } from "../flow.ts";
import { filled, patchBetween } from "../patch.ts";
import { expandSettings, releaseOf, shrinkSettings } from "../settings.ts";
import { SPEC_VERSION, type Spec } from "./schema.ts";

export function describePlaybook(playbook: Playbook, { dialect, keyOrder }: EditorState): Spec {
  const editor = { ...storedBy(playbook.coa.schema), dialect };
  const { nodes, edges } = playbook.coa.data;
  const keys = keysOf(Object.values(nodes));
  const endKey = [...keys.values()].some((key) => key.toLowerCase() === "end") ? END : "end";
  const nameOf = (id: string) => (keys.get(id) === END ? endKey : (keys.get(id) ?? `#${id}`));
  const leaving = new Map<string, Edge[]>();
  for (const edge of edges ?? [])
    leaving
      .set(edge.sourceNode, leaving.get(edge.sourceNode) ?? [])
      .get(edge.sourceNode)
      ?.push(edge);
  const joinable = new Map(
    Object.values(nodes).flatMap(({ id, data }) => [id, data.functionName].map((entry) => [entry, nameOf(id)])),
  );

  const spec: Spec = { spec: SPEC_VERSION, ...describeSettings(playbook, editor) };
  const blocks: [string, ShortBlock][] = [];
  for (const block of Object.values(nodes)) {
    const key = keys.get(block.id) as string;
    const { extra, ...short } = describeBlock(playbook, block, key, editor, keyOrder.get(block.id), nameOf);
    const lanes = sayableLanes(block, short, leaving.get(block.id) ?? [], nodes);
    if (lanes) leaving.delete(block.id);
    const nexts = lanes?.map((lane) => lane.map(nameOf)) ?? [];
    const optional = new Set(
      block.data.advanced?.notRequiredJoins?.flatMap((entry) => joinable.get(entry ?? "") ?? []),
    );
    const joined = { ...short, ...filled({ optional: oneOrList([...optional]), extra }) };
    if (key === START) spec.start = oneOrList(nexts[0]) ?? [];
    const whole = key === START ? joined : withNexts(joined, nexts);
    if ((key !== START && key !== END) || Object.keys(whole).length > 1) blocks.push([key, whole]);
  }
  const explicit = [...leaving.values()].flat().map((edge) => {
    const { id: _id, sourceNode, sourcePort: _from, targetNode, targetPort: _to, ...extra } = edge;
    return { from: nameOf(sourceNode), to: nameOf(targetNode), ...filled({ extra }) };
  });
  return { ...spec, ...filled({ blocks: Object.fromEntries(blocks), edges: explicit }) };
}

/** Each block's key by id: its name, unless that is taken or is no Python name, in which case `extra` has the real one. */
function keysOf(blocks: Block[]): Map<string, string> {
  const taken = new Set<string>();
  return new Map(
    blocks.map(({ id, type, data: { functionName } }) => {
      const reserved = type === "start" ? START : type === "end" ? END : undefined;
      let key = reserved ?? (/^[A-Za-z_]\w*$/.test(functionName) ? functionName : `_${identifier(functionName)}`);
      while (taken.has(identifier(key)) || (!reserved && (key === START || key === END))) key += "_";
      taken.add(identifier(key));
      return [id, key];
    }),
  );
}

function describeSettings(playbook: Playbook, editor: Editor): Spec {
  const release = releaseOf(playbook);
  const short = shrinkSettings(playbook, editor);
  const pair = [expandSettings(short, release, editor), playbook] as const;
  const extra = patchBetween(settingsOf(pair[0]), settingsOf(playbook), pair.map(essenceOfSettings)) as JsonObject;
  const usual = dialectOf(playbook);
  const habits = Object.entries(editor.dialect).filter(([habit, held]) => usual[habit as keyof Dialect] !== held);
  return {
    soar: release.version,
    schema: release.schema,
    ...filled({ habits: Object.fromEntries(habits) }),
    ...{ python: release.python, ...short },
    ...filled({ extra }),
  };
}

function describeBlock(
  playbook: Playbook,
  stored: Block,
  name: string,
  editor: Editor,
  keyOrder: readonly string[] | undefined,
  nameOf: (id: string) => string,
): ShortBlock {
  const { notRequiredJoins: _joins, ...advanced } = stored.data.advanced ?? {};
  // The blocks of a rebuilt playbook have other ids, so links by id are said by name.
  const senders = dispatchersOf(stored).filter((id) => Object.hasOwn(playbook.coa.data.nodes, id));
  const { nestedNodeChildren: _children, nestedNodeParent: _parent, ...data }: JsonObject = stored.data;
  const block = { ...stored, data: { ...data, advanced } } as Block;
  const short = { ...shrinkBlock(block, editor, keyOrder), ...filled({ sent_by: oneOrList(senders.map(nameOf)) }) };
  const built = expandBlock(short, { id: block.id, name }, editor);
  // No short form rebuilds the editor's bookkeeping for a node that fits no type, so all of its data is kept.
  const essences = [built, block].map((node) => ({
    ...essenceOfBlock(playbook, node),
    ...(short.type === "other" && { data: node.data }),
  }));
  return { ...short, extra: patchBetween(built, block, essences) as JsonObject | undefined };
}

/** Undefined if `next` would not give these edges back, as when one dangles or is on no branch. */
function sayableLanes(block: Block, short: ShortBlock, edges: Edge[], nodes: Record<string, Block>): Lanes | undefined {
  const lanes = lanesOf(block, edges);
  if (edges.length === 0) return lanes;
  if (short.type === "end" || (short.type === "other" && (block.type === "filter" || block.type === "decision")))
    return undefined;
  if (edges.some(({ targetNode }) => !Object.hasOwn(nodes, targetNode) || nodes[targetNode]?.type === "start"))
    return undefined;
  const meaning = (list: Edge[]) =>
    list
      .map((edge) =>
        essenceOfEdge({ ...edge, conditions: edge.conditions?.toSorted((a, b) => Number(a.index) - Number(b.index)) }),
      )
      .sort((a, b) => Number(a.targetNode) - Number(b.targetNode));
  return isDeepStrictEqual(meaning(edgesFor(block, lanes)), meaning(edges)) ? lanes : undefined;
}
