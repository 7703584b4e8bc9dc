// Work on files that another writer got in the way of. Nothing was written, so it can be done again from its first read.
import { ExitCode, UserError } from "./errors.ts";

const GIVE_UP_MS = 15_000;
const LONGEST_PAUSE_MS = 20;
/** Of many writers that meet, one gets through in each round. */
const MOST_ROUNDS = 100;

export class ChangedError extends UserError {
  readonly exitCode = ExitCode.badInput;

  constructor(path: string) {
    super(`${path}: changed while soarctl was working on it, and was left as it is. Try again.`);
  }
}

export class BusyError extends UserError {
  readonly exitCode = ExitCode.badInput;

  /** Set once a caller has waited as long as any should. */
  isFinal = false;

  constructor(draftFolder: string) {
    super(`${draftFolder}: another soarctl is writing here. Try again when it has ended.`);
  }
}

/** Code that catches errors must let these through to `redoing`. */
export function isInterference(error: unknown): boolean {
  return error instanceof ChangedError || error instanceof BusyError;
}

/** Waits between tries without blocking the event loop. */
export async function redoing<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  let changes = 0;
  for (let since = Date.now(); ; await new Promise((resolve) => setTimeout(resolve, pause()))) {
    try {
      return await work();
    } catch (error) {
      if (error instanceof ChangedError && ++changes <= MOST_ROUNDS) since = Date.now();
      else throwUnlessBusy(error, since);
    }
  }
}

/** For a command, which has nothing else to do meanwhile. */
export function blockingWhileBusy(work: () => void): void {
  for (const since = Date.now(); ; block(pause())) {
    try {
      work();
      return;
    } catch (error) {
      throwUnlessBusy(error, since);
    }
  }
}

function throwUnlessBusy(error: unknown, since: number): void {
  if (!(error instanceof BusyError)) throw error;
  error.isFinal ||= Date.now() - since > GIVE_UP_MS;
  if (error.isFinal) throw error;
}

/** Random, so that two writers that gave way to each other do not meet again. */
function pause(): number {
  return Math.random() * LONGEST_PAUSE_MS;
}

export function block(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}
