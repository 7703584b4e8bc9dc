// The changes from one graph to another.
import { isSameProgram } from "../languages/python/same-code.ts";
import { isObject } from "../platform/json.ts";
import { blocksOf, dispatchersOf } from "../playbook/blocks.ts";
import {
  classOf,
  DEFAULT_USER_CODE,
  essenceOfBlock,
  essenceOfEdge,
  essenceOfSettings,
  type FieldClass,
  settingsOf,
} from "../playbook/field-classes.ts";
import { type JsonPath, UNREAD } from "../playbook/json.ts";
import { blockPath } from "../playbook/references.ts";
import type { Block, Edge, Playbook } from "../playbook/schema.ts";
import { wordAdded } from "./added.ts";
import { type Change, type Subject, subjectOf } from "./change.ts";
import { laterIdentities, matchBlocks, relabelled } from "./match.ts";
import { edgesBySource, routesOf } from "./routes.ts";
import { isSame, own, setAt, type ValueChange, valueAt, valueChanges } from "./values.ts";
import { branchName, fieldName, isCodeField, quoted, wordField, wordRoute } from "./wording.ts";

/** Every difference, noise included, in the order of the blocks. */
export function diffGraphs(original: Playbook, after: Playbook): Change[] {
  const matches = matchBlocks(original, after);
  const identities = laterIdentities(original, after, matches);
  // Under the later ids and names, a rename shows once and not in every datapath.
  const before = identities.size > 0 ? relabelled(original, identities) : original;
  const [edgesBefore, edgesAfter] = [edgesBySource(before), edgesBySource(after)];
  const origins = new Map([...matches].map(([earlier, later]) => [later, earlier]));
  const nameOf = (id: string) => targetName(id, after, before);
  const flow = (id: string, block?: Block) =>
    flowChanges(block ? subjectOf(block) : { id }, edgesBefore.get(id) ?? [], edgesAfter.get(id) ?? [], nameOf, block);

  const changes = fieldChanges({}, valueChanges(settingsOf(before), settingsOf(after)), [before, after], (playbook) =>
    essenceOfSettings(playbook),
  );
  for (const block of blocksOf(original)) {
    if (!matches.has(block))
      changes.push({ kind: "removed", ...subjectOf(block), impact: "behaviour", message: "removed" });
  }
  for (const block of blocksOf(after)) {
    const origin = origins.get(block);
    if (origin) {
      changes.push(...identityChanges(origin, block), ...blockChanges(before, after, block), ...flow(block.id, block));
    } else {
      const edges = edgesAfter.get(block.id) ?? [];
      const wording = wordAdded(after, block, edges, nameOf);
      changes.push({ kind: "added", ...subjectOf(block), impact: "behaviour", ...wording, node: block, edges });
    }
  }
  // An edge may start at an id that is no block's.
  for (const id of new Set([...edgesBefore.keys(), ...edgesAfter.keys()])) {
    const wasRemoved = Object.hasOwn(before.coa.data.nodes, id) && !edgesAfter.has(id);
    if (!Object.hasOwn(after.coa.data.nodes, id) && !wasRemoved) changes.push(...flow(id));
  }
  return changes;
}

/** By the first playbook that has the block. */
export function targetName(id: string, ...playbooks: Playbook[]): string {
  const block = playbooks.map(({ coa }) => own(coa.data.nodes, id) as Block | undefined).find(Boolean);
  if (block?.type === "end") return "End";
  return block ? quoted(block.data.functionName) : `the missing block ${quoted(id)}`;
}

function identityChanges(before: Block, after: Block): Change[] {
  const changes: Change[] = [];
  const add = (kind: "renamed" | "renumbered", impact: FieldClass, old: string, now: string) => {
    if (old !== now)
      changes.push({
        kind,
        ...subjectOf(after),
        impact,
        message: `${kind} from ${quoted(old)}`,
        before: old,
        after: now,
      });
  };
  // Results are stored under a block's name, where custom code and other playbooks look them up.
  add("renamed", "behaviour", before.data.functionName, after.data.functionName);
  add("renumbered", "bookkeeping", before.id, after.id);
  return changes;
}

function blockChanges(before: Playbook, after: Playbook, block: Block): Change[] {
  const subject = subjectOf(block);
  const differences = valueChanges(before.coa.data.nodes[block.id], block);
  if (differences.length === 0) return [];
  const fields = differences.filter(({ path: [key] }) => key !== "x" && key !== "y");
  const essenceOf = (playbook: Playbook) => {
    const { nodes } = playbook.coa.data;
    const essence = essenceOfBlock(playbook, nodes[block.id] as Block);
    const senders = dispatchersOf(nodes[block.id] as Block).map((id) => nodes[id]?.data.functionName ?? id);
    if (senders.length > 0) setAt(essence, ["data", "nestedNodeChildren"], senders);
    return essence;
  };
  const changes = fieldChanges(subject, fields, [before, after], essenceOf, blockPath(block));
  if (fields.length < differences.length)
    changes.push({ kind: "moved", ...subject, impact: "layout", message: "moved", x: block.x, y: block.y });
  return changes;
}

/** Classes and words each difference by what is left of it in the two essences. */
function fieldChanges(
  subject: Subject,
  differences: ValueChange[],
  playbooks: [before: Playbook, after: Playbook],
  essenceOf: (playbook: Playbook) => unknown,
  root: JsonPath = [],
): Change[] {
  const classAt = (path: JsonPath) => classOf(playbooks[1], [...root, ...path]);
  let essences: unknown[] | undefined;
  return differences.map((difference) => {
    const { path } = difference;
    const change = { kind: "field", ...subject, ...difference } as const;
    if (path.includes(UNREAD))
      return { ...change, impact: "behaviour", message: "a field whose shape soarctl does not know changed" };
    if (classAt(path) === "noise") return { ...change, impact: "noise", message: "rewritten by the editor" };
    essences ??= playbooks.map(essenceOf);
    const [before, after] = essences.map((essence) => valueAt(essence, path));
    if (isSame(before, after)) return { ...change, impact: "bookkeeping", message: `${fieldName(path)} changed` };
    if (isCodeField(path) && isOnlyRespaced(path, before, after))
      return { ...change, impact: "notes", message: `${fieldName(path)} is spaced differently` };
    const inner = isObject(before ?? after) ? valueChanges(before ?? {}, after ?? {}, path) : [difference];
    const impact = inner.length > 0 && inner.every((part) => classAt(part.path) === "notes") ? "notes" : "behaviour";
    const logic = valueAt(essences[1], [...path.slice(0, -1), "logic"]);
    return { ...change, impact, ...wordField(path, before, after, logic) };
  });
}

/** Blank lines and the spaces at line ends do nothing, unless they are inside a string. */
function isOnlyRespaced(path: JsonPath, ...values: unknown[]): boolean {
  const isUnset = (value: unknown) => path.at(-1) === "userCode" && String(value ?? "").trim() === "";
  const [before, after] = values.map((value) => (isUnset(value) ? DEFAULT_USER_CODE : value));
  if (typeof before !== "string" || typeof after !== "string" || !before.trim() || !after.trim()) return false;
  const filledLines = (code: string) => code.split("\n").flatMap((line) => line.trimEnd() || []);
  if (!isSame(filledLines(before), filledLines(after))) return false;
  return !/\\\s*\n/.test(before + after) && (!/"""|'''/.test(before) || isSameProgram(before, after));
}

function flowChanges(
  subject: Subject,
  before: Edge[],
  after: Edge[],
  nameOf: (id: string) => string,
  block?: Block,
): Change[] {
  if (isSame(before, after)) return [];
  const [old, now] = [routesOf(before), routesOf(after)];
  const parts = [...new Set([...now.keys(), ...old.keys()])].flatMap((branch) => {
    const [was = [], is = []] = [old.get(branch), now.get(branch)];
    return isSame(was, is) ? [] : branchName(block, branch) + wordRoute(was.map(nameOf), is.map(nameOf));
  });
  if (parts.length === 0 && !isSame(unlistedFields(before), unlistedFields(after)))
    parts.push("an edge has a field that soarctl does not know, and it changed");
  const impact = parts.length > 0 ? "behaviour" : "bookkeeping";
  return [
    { kind: "flow", ...subject, impact, message: parts.join("; ") || "its edges are stored differently", edges: after },
  ];
}

function unlistedFields(edges: Edge[]): unknown[] {
  const others = (fields: object, ...known: string[]) => Object.entries(fields).filter(([key]) => !known.includes(key));
  return edges.flatMap((edge) => {
    const essence = essenceOfEdge(edge) as Edge;
    const ofConditions = (essence.conditions ?? []).flatMap((condition) => others(condition ?? {}, "index"));
    return [...others(essence, "sourceNode", "targetNode", "conditions"), ...ofConditions];
  });
}
