// What all operations on many playbooks share: one entry each, and a bad file never stops the others.
import * as z from "zod";
import type { Context } from "../gate/operation.ts";
import { describeError, ExitCode, InputError, RefusedError, UserError } from "../platform/errors.ts";
import type { Style } from "../platform/terminal.ts";
import { count } from "../platform/text.ts";
import { findPairs } from "../sources/find.ts";
import { type Loaded, type LoadedPlaybook, type LoadedPython, loadPair } from "../sources/load.ts";
import type { Pair } from "../sources/pair.ts";

export const paths = z
  .array(z.string())
  .default([])
  .describe("Playbook files, archives, folders, REV:path or soar:REPO/NAME. Default: the current folder.");

const PAIRS_PER_TURN = 100;

export type Entry<Verdict> = { path: string; name: string } & (
  | Verdict
  | { status: "classic" }
  | { status: "error"; message: string }
);

export interface Batch<Verdict> {
  playbooks: Entry<Verdict>[];
}

type Visit<Verdict> = (loaded: Loaded) => Verdict | { status: "classic" } | undefined;
type Load = (pair: Pair) => Loaded | undefined;

/** Finds the pairs that some references name and visits each. Finding no playbook is an error. */
export async function eachPair<Verdict extends { status: string }>(
  references: string[],
  context: Context,
  visit: Visit<Verdict>,
  load?: Load,
): Promise<Batch<Verdict>> {
  return requirePlaybooks(await visitPairs(await findPairs(references, context), visit, load), references, context);
}

/** Reads one pair at a time, so memory stays flat. `visit` returns undefined for what is not its business. */
export async function visitPairs<Verdict extends { status: string }>(
  pairs: Pair[],
  visit: Visit<Verdict>,
  load: Load = loadPair,
): Promise<Batch<Verdict> & { passedOver: string[] }> {
  const playbooks: Entry<Verdict>[] = [];
  const passedOver: string[] = [];
  for (const [at, pair] of pairs.entries()) {
    // Callbacks that a library has queued keep its buffers alive until they have run.
    if (at % PAIRS_PER_TURN === PAIRS_PER_TURN - 1) await new Promise(setImmediate);
    const identity = identityOf(pair);
    try {
      const loaded = load(pair);
      const verdict = loaded && visit(loaded);
      if (verdict) playbooks.push({ ...identity, ...verdict });
      else if (pair.named)
        passedOver.push(
          `${(pair.json ?? pair.python)?.path} is ${loaded ? "a custom function, not a playbook" : "not a playbook"}.`,
        );
    } catch (error) {
      playbooks.push({ ...identity, ...failureOf(pair, error) });
    }
  }
  return { playbooks, passedOver };
}

export function identityOf({ path, stem }: Pair): { path: string; name: string } {
  return { path, name: stem.slice(stem.lastIndexOf("/") + 1) };
}

/** The verdict on a pair that could not be handled. A refusal by the gate ends the whole call instead. */
export function failureOf(pair: Pair, error: unknown): { status: "error"; message: string } {
  if (error instanceof RefusedError) throw error;
  return {
    status: "error",
    message: error instanceof UserError ? error.message : `${pair.path}: ${describeError(error)}`,
  };
}

export function requirePlaybooks<Verdict>(
  { playbooks, passedOver }: Batch<Verdict> & { passedOver: string[] },
  references: string[],
  context: Context,
): Batch<Verdict> {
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

/** As `eachPair`, for work that needs a graph: classic playbooks are listed as such, and custom functions passed over. */
export function eachPlaybook<Verdict extends { status: string }>(
  references: string[],
  context: Context,
  visit: (loaded: LoadedPlaybook | LoadedPython) => Verdict,
  load?: Load,
): Promise<Batch<Verdict>> {
  const visitGraphs = (loaded: Loaded) => {
    if (loaded.kind === "playbook" || loaded.kind === "python-only") return visit(loaded);
    return loaded.kind === "classic" ? ({ status: "classic" } as const) : undefined;
  };
  return eachPair<Verdict>(references, context, visitGraphs, load);
}

type AnyBatch = Batch<{ status: string }>;

/** An unreadable file outranks a "no". */
export function batchExitCode({ playbooks }: AnyBatch, failing: string[]): ExitCode {
  if (playbooks.some(({ status }) => status === "error")) return ExitCode.badInput;
  return playbooks.some(({ status }) => failing.includes(status)) ? ExitCode.no : ExitCode.ok;
}

/** Each entry's lines, with unreadable files among them, then a count by status. */
export function batchText<Verdict extends { status: string }>(
  { playbooks }: Batch<Verdict>,
  style: Style,
  linesOf: (entry: { path: string; name: string } & Verdict) => string[],
): string {
  const totals = new Map<string, number>();
  const lines = playbooks.flatMap((entry) => {
    totals.set(entry.status, (totals.get(entry.status) ?? 0) + 1);
    if (entry.status === "error") return `${style.bad("error")} ${(entry as { message: string }).message}`;
    return entry.status === "classic" ? [] : linesOf(entry as Parameters<typeof linesOf>[0]);
  });
  const tally = [...totals].map(([status, total]) => `${total} ${status}`).join(", ");
  return [...lines, style.bold(`${count(playbooks.length, "playbook")}: ${tally}`)].join("\n");
}
