// Work on many playbooks: one entry each, and a bad file never stops the others.
import { asBatch } from "../platform/drafts.ts";
import { describeError, ExitCode, exitCodeOf, InputError, RefusedError, UserError } from "../platform/errors.ts";
import { redoing } from "../platform/redo.ts";
import { type Pace, workThrough } from "../platform/work-through.ts";
import type { SourceContext } from "../sources/context.ts";
import { findPairs } from "../sources/find.ts";
import { type Loaded, loadPair } from "../sources/load.ts";
import type { Pair } from "../sources/pair.ts";

/** `bug` marks a crash of ours, as against a file that cannot be read. */
export type Failure = { status: "error"; message: string; bug?: true };

export type Entry<Result> = { path: string; name: string } & (Result | { status: "classic" } | Failure);

export interface Batch<Result> {
  playbooks: Entry<Result>[];
}

export type Visit<Result> = (loaded: Loaded) => Result | { status: "classic" } | undefined;

type Load = (pair: Pair) => Loaded | undefined;

/** Finds the pairs that some references name and visits each. Finding no playbook is an error. */
export async function eachPair<Result extends { status: string }>(
  references: string[],
  context: SourceContext,
  visit: Visit<Result>,
  load?: Load,
): Promise<Batch<Result>> {
  const pairs = await findPairs(references, context);
  const { progress } = context;
  return requirePlaybooks(await asBatch(() => visitPairs(pairs, visit, { load, progress })), references, context);
}

/**
 * Reads one pair at a time, so memory stays flat. `visit` returns undefined for what is not its business, and is called
 * again if another writer gets in its way.
 */
export async function visitPairs<Result extends { status: string }>(
  pairs: Pair[],
  visit: Visit<Result>,
  { load = loadPair, ...pace }: Pace & { load?: Load } = {},
): Promise<Batch<Result> & { passedOver: string[] }> {
  /** An entry, or why a pair that was named has none. */
  async function outcomeOf(pair: Pair): Promise<Entry<Result> | string | undefined> {
    try {
      const { loaded, result } = await redoing(() => {
        const loaded = load(pair);
        return { loaded, result: loaded && visit(loaded) };
      });
      if (result) return { ...pathAndName(pair), ...result };
      const what = loaded ? "a custom function, not a playbook" : "not a playbook";
      return pair.named ? `${(pair.json ?? pair.python)?.path} is ${what}.` : undefined;
    } catch (error) {
      return { ...pathAndName(pair), ...failureOf(error, pair.path) };
    }
  }
  const outcomes = await workThrough(pairs, ({ path }) => path, outcomeOf, pace);
  return {
    playbooks: outcomes.filter((outcome) => typeof outcome === "object"),
    passedOver: outcomes.filter((outcome) => typeof outcome === "string"),
  };
}

export function pathAndName({ path, stem }: Pair): { path: string; name: string } {
  return { path, name: stem.slice(stem.lastIndexOf("/") + 1) };
}

/** The result for a file that could not be handled. A refusal by the gate ends the whole call instead. */
export function failureOf(error: unknown, path?: string): Failure {
  if (error instanceof RefusedError) throw error;
  const subject = path === undefined || error instanceof UserError ? "" : `${path}: `;
  return {
    status: "error",
    message: subject + describeError(error),
    ...(exitCodeOf(error) === ExitCode.bug && { bug: true }),
  };
}

export function requirePlaybooks<Result>(
  { playbooks, passedOver }: Batch<Result> & { passedOver: string[] },
  references: string[],
  context: SourceContext,
): Batch<Result> {
  if (playbooks.length === 0) {
    const why =
      passedOver.slice(0, 3).join(" ") || `There is none in ${references.join(", ") || "the current folder"}.`;
    throw new InputError(
      `No playbook found. ${why} Name a playbook's .json or .py, an export archive, or a folder that holds some.`,
    );
  }
  for (const text of passedOver) context.remark(`Skipped: ${text}`);
  return { playbooks };
}
