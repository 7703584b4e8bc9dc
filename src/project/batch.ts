// Work on many playbooks: one entry each, and a bad file never stops the others.
import { asBatch } from "../platform/drafts.ts";
import { describeError, ExitCode, exitCodeOf, InputError, RefusedError, UserError } from "../platform/errors.ts";
import { redoing } from "../platform/redo.ts";
import type { SourceContext } from "../sources/context.ts";
import { findPairs } from "../sources/find.ts";
import { type Loaded, loadPair } from "../sources/load.ts";
import type { Pair } from "../sources/pair.ts";

const PAIRS_PER_TURN = 100;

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
  return requirePlaybooks(await asBatch(() => visitPairs(pairs, visit, load)), references, context);
}

/**
 * Reads one pair at a time, so memory stays flat. `visit` returns undefined for what is not its business, and is called
 * again if another writer gets in its way.
 */
export async function visitPairs<Result extends { status: string }>(
  pairs: Pair[],
  visit: Visit<Result>,
  load: Load = loadPair,
): Promise<Batch<Result> & { passedOver: string[] }> {
  const playbooks: Entry<Result>[] = [];
  const passedOver: string[] = [];
  for (const [at, pair] of pairs.entries()) {
    // Callbacks that a library has queued keep its buffers alive until they have run.
    if (at % PAIRS_PER_TURN === PAIRS_PER_TURN - 1) await new Promise(setImmediate);
    const label = pathAndName(pair);
    try {
      const { loaded, result } = await redoing(() => {
        const loaded = load(pair);
        return { loaded, result: loaded && visit(loaded) };
      });
      if (result) playbooks.push({ ...label, ...result });
      else if (pair.named)
        passedOver.push(
          `${(pair.json ?? pair.python)?.path} is ${loaded ? "a custom function, not a playbook" : "not a playbook"}.`,
        );
    } catch (error) {
      playbooks.push({ ...label, ...failureOf(error, pair.path) });
    }
  }
  return { playbooks, passedOver };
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
