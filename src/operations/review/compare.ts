// What `diff` and `layout-only` share: which versions to compare, and comparing each couple.
import * as z from "zod";
import type { Diff } from "../../diff/diff.ts";
import type { Context } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import { findPairs } from "../../sources/find.ts";
import { type Loaded, loadPair } from "../../sources/load.ts";
import type { Pair, SourceFile } from "../../sources/pair.ts";
import { type Batch, type Entry, failureOf, identityOf } from "../batch.ts";
import { concealSecretsIn } from "./secrets.ts";

export const VERSIONS = {
  before: z.string().optional().describe("A playbook file, archive, folder or REV:path."),
  after: z.string().optional().describe("The later version."),
  since: z.string().optional().describe("Instead: all that changed since this git revision."),
  staged: z.boolean().optional().describe("Instead: what the next commit changes."),
};

export type Versions = z.output<z.ZodObject<typeof VERSIONS>>;

/** The versions may be absent when they are the same. */
export type Compared = Diff & { path: string; isClassic: boolean; before?: Loaded; after?: Loaded };

type Couple = [before: Pair | undefined, after: Pair | undefined];

type Equality = (before: Loaded | undefined, after: Loaded | undefined) => boolean;

const SAME: Omit<Compared, "path"> = { status: "same", changes: [], isClassic: false };

/** One entry for each playbook, and for each custom function that changed. A bad file never stops the others. */
export async function compareEach<Verdict>(
  versions: Versions,
  context: Context,
  judge: (compared: Compared) => Promise<Verdict | { status: "classic" }>,
  countsAsSame?: Equality,
): Promise<Batch<Verdict>> {
  const couples = await couplesOf(versions, context);
  const playbooks: Entry<Verdict>[] = [];
  for (const [before, after] of couples) {
    const pair = (after ?? before) as Pair;
    try {
      const compared = await compare([before, after], context, countsAsSame);
      if (compared) playbooks.push({ ...identityOf(pair), ...(await judge({ ...compared, path: pair.path })) });
    } catch (error) {
      playbooks.push({ ...identityOf(pair), ...failureOf(pair, error) });
    }
  }
  if (playbooks.length === 0 && versions.before !== undefined)
    throw new InputError(
      `No playbook found in ${versions.before} or ${versions.after}. Name two playbooks, or two folders.`,
    );
  return { playbooks };
}

async function couplesOf({ before, after, since, staged }: Versions, context: Context): Promise<Couple[]> {
  const ways = [before !== undefined || after !== undefined, since !== undefined || staged].filter(Boolean);
  if (ways.length !== 1 || (before === undefined) !== (after === undefined))
    throw new InputError("Say what to compare in one way: two playbooks or folders, --since REV, or --staged.");
  if (before === undefined || after === undefined) {
    const { changedPairs } = await import("../../sources/changed.ts");
    return byStem(...(await changedPairs({ since, staged }, context.workspace)));
  }
  const [old, now] = [await findPairs([before], context), await findPairs([after], context)];
  const [oneOld, oneNew] = [old, now].map((pairs) => (pairs.length === 1 && pairs[0]?.named ? pairs[0] : undefined));
  if (oneOld && oneNew) return [[oneOld, oneNew]];
  // One playbook against a folder means its namesake there.
  const one = oneOld ?? oneNew;
  return byStem(old, now).filter((couple) => !one || couple.includes(one));
}

/** A folder may hold a playbook and an export of it, so each name has a queue. */
function byStem(before: Pair[], after: Pair[]): Couple[] {
  const waiting = new Map<string, Pair[]>();
  for (const pair of before) waiting.set(pair.stem.normalize(), [...(waiting.get(pair.stem.normalize()) ?? []), pair]);
  const couples = after.map((pair): Couple => [waiting.get(pair.stem.normalize())?.shift(), pair]);
  return [...couples, ...[...waiting.values()].flat().map((pair): Couple => [pair, undefined])];
}

async function compare(
  couple: Couple,
  context: Context,
  countsAsSame?: Equality,
): Promise<Omit<Compared, "path"> | undefined> {
  const isNamed = couple.some((pair) => pair?.named);
  // Standard input holds only a graph, so there is no Python to compare.
  const graphsOnly = couple.some((pair) => pair?.origin === "stdin");
  const [old, now] = couple.map(
    (pair) => pair && { ...pair, json: readOnce(pair.json), python: graphsOnly ? undefined : readOnce(pair.python) },
  );
  if (!isNamed && old && now && isUntouchedPlaybook(old, now)) return SAME;
  const [before, after] = [old, now].map((pair) => {
    const loaded = pair && loadPair(pair);
    if (pair?.named && !loaded && couple.every((other) => other?.named))
      throw new InputError(`${(pair.json ?? pair.python)?.path}: is not a playbook or custom function.`);
    return loaded;
  });
  if (countsAsSame?.(before, after)) return SAME;
  concealSecretsIn([before, after], context);
  const { diffVersions } = await import("../../diff/diff.ts");
  const diff = diffVersions(before, after);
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
