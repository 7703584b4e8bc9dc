// What `diff` and `layout-only` share: which versions to compare, and comparing each couple.
import type { Diff } from "../diff/diff.ts";
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { workThrough } from "../platform/work-through.ts";
import type { SourceContext } from "../sources/context.ts";
import { findPairs } from "../sources/find.ts";
import { type Loaded, loadPair } from "../sources/load.ts";
import type { Pair, SourceFile } from "../sources/pair.ts";
import { type Batch, type Entry, failureOf, pathAndName } from "./batch.ts";

export type Versions = { before?: string; after?: string; since?: string; staged?: boolean };

/** The versions may be absent when they are the same. */
export type Compared = Diff & { path: string; isClassic: boolean; before?: Loaded; after?: Loaded };

type BeforeAndAfter = [before: Pair | undefined, after: Pair | undefined, isRenamed?: true];

type Equality = (before: Loaded | undefined, after: Loaded | undefined) => boolean;

const SAME: Omit<Compared, "path"> = { status: "same", changes: [], isClassic: false };

/** One entry for each playbook, and for each custom function that changed. A bad file never stops the others. */
export async function compareEach<Result>(
  versions: Versions,
  context: SourceContext,
  resultOf: (compared: Compared) => Promise<Result | { status: "classic" }>,
  countsAsSame?: Equality,
): Promise<Batch<Result>> {
  const matches = await matchVersions(versions, context);
  const pairOf = ([before, after]: BeforeAndAfter) => (after ?? before) as Pair;
  async function entryOf(match: BeforeAndAfter): Promise<Entry<Result> | undefined> {
    const pair = pairOf(match);
    try {
      const compared = await compare(match, countsAsSame);
      return compared && { ...pathAndName(pair), ...(await resultOf({ ...compared, path: pair.path })) };
    } catch (error) {
      return { ...pathAndName(pair), ...failureOf(error, pair.path) };
    }
  }
  const entries = await workThrough(matches, (match) => pairOf(match).path, entryOf, context);
  const playbooks = entries.filter((entry) => entry !== undefined);
  if (playbooks.length === 0 && versions.before !== undefined)
    throw new InputError(
      `No playbook found in ${versions.before} or ${versions.after}. Name two playbooks, or two folders.`,
    );
  return { playbooks };
}

async function matchVersions(
  { before, after, since, staged }: Versions,
  context: SourceContext,
): Promise<BeforeAndAfter[]> {
  const ways = [before !== undefined || after !== undefined, since !== undefined || staged].filter(Boolean);
  if (ways.length !== 1 || (before === undefined) !== (after === undefined))
    throw new InputError(hint`Say what to compare in one way: two playbooks or folders, --since REV, or --staged.`);
  if (before === undefined || after === undefined) {
    const { changedPairs } = await import("../sources/changed.ts");
    return withRenames(byStem(...(await changedPairs({ since, staged }, context.workspace))));
  }
  const [old, now] = [await findPairs([before], context), await findPairs([after], context)];
  const [oneOld, oneNew] = [old, now].map((pairs) => (pairs.length === 1 && pairs[0]?.named ? pairs[0] : undefined));
  if (oneOld && oneNew) return [[oneOld, oneNew]];
  // One playbook against a folder means its namesake there.
  const one = oneOld ?? oneNew;
  return one ? byStem(old, now).filter((match) => match.includes(one)) : withRenames(byStem(old, now));
}

/** A folder may hold a playbook and an export of it, so each name has a queue. */
function byStem(before: Pair[], after: Pair[]): BeforeAndAfter[] {
  const waiting = new Map<string, Pair[]>();
  for (const pair of before) waiting.set(pair.stem.normalize(), [...(waiting.get(pair.stem.normalize()) ?? []), pair]);
  const matches = after.map((pair): BeforeAndAfter => [waiting.get(pair.stem.normalize())?.shift(), pair]);
  return [...matches, ...[...waiting.values()].flat().map((pair): BeforeAndAfter => [pair, undefined])];
}

/** Joins each pair that is gone to a new one with much the same content. */
async function withRenames(matches: BeforeAndAfter[]): Promise<BeforeAndAfter[]> {
  const removed = matches.flatMap(([before, after]) => (before && !after ? before : []));
  const added = matches.flatMap(([before, after]) => (after && !before ? after : []));
  if (removed.length === 0 || added.length === 0) return matches;
  const { matchRenamed } = await import("../diff/renamed-files.ts");
  const origins = matchRenamed(removed, added, (pair) => {
    try {
      return loadPair(pair);
    } catch {
      // It is reported in its turn.
      return undefined;
    }
  });
  const continued = new Set<Pair | undefined>(origins.values());
  return matches.flatMap(([before, after]): BeforeAndAfter[] => {
    const origin = after && origins.get(after);
    return origin ? [[origin, after, true]] : continued.has(before) ? [] : [[before, after]];
  });
}

async function compare(
  [earlier, later, isRenamed]: BeforeAndAfter,
  countsAsSame?: Equality,
): Promise<Omit<Compared, "path"> | undefined> {
  const match = [earlier, later];
  const isNamed = match.some((pair) => pair?.named);
  // Standard input holds only a graph, so there is no Python to compare.
  const graphsOnly = match.some((pair) => pair?.origin === "stdin");
  const [old, now] = match.map(
    (pair) => pair && { ...pair, json: readOnce(pair.json), python: graphsOnly ? undefined : readOnce(pair.python) },
  );
  if (!isRenamed && !isNamed && old && now && isUntouchedPlaybook(old, now)) return SAME;
  const [before, after] = [old, now].map((pair) => {
    const loaded = pair && loadPair(pair);
    if (pair?.named && !loaded && match.every((other) => other?.named))
      throw new InputError(`${(pair.json ?? pair.python)?.path}: is not a playbook or custom function.`);
    return loaded;
  });
  if (!isRenamed && countsAsSame?.(before, after)) return SAME;
  const { diffVersions, fileRenamed } = await import("../diff/diff.ts");
  const diff = diffVersions(before, after);
  if (after && !before) diff.changes = (await import("../diff/contents.ts")).contentsOf(after);
  if (isRenamed && earlier && later) {
    diff.status = "behaviour";
    diff.changes.unshift(fileRenamed(earlier.stem, later.stem));
  }
  const kinds = [before?.kind, after?.kind];
  const isListed = diff.status !== "same" || kinds.some((kind) => kind && (kind !== "function" || isNamed));
  return isListed ? { ...diff, isClassic: kinds.every((kind) => kind === "classic"), before, after } : undefined;
}

function readOnce(file: SourceFile | undefined): SourceFile | undefined {
  let bytes: Uint8Array | undefined;
  return file && { path: file.path, read: () => (bytes ??= file.read()) };
}

/** Equal bytes need no parsing, provided that they look like a whole playbook as SOAR writes it. */
function isUntouchedPlaybook(before: Pair, after: Pair): boolean {
  if (!before.json || !after.json || !before.python || !after.python) return false;
  const bytesOf = (file: SourceFile) => {
    const { buffer, byteOffset, length } = file.read();
    return Buffer.from(buffer, byteOffset, length);
  };
  const [json, python] = [bytesOf(after.json), bytesOf(after.python)];
  return (
    json.equals(before.json.read()) &&
    python.equals(before.python.read()) &&
    json.includes('\n            "nodes": {') &&
    json.subarray(-4).includes("\n}") &&
    python.length > 0 &&
    ![json, python].some((bytes) => bytes.includes("<<<<<<<"))
  );
}
