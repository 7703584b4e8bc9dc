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

  constructor(draftFolder: string) {
    super(`${draftFolder}: another soarctl is writing here. Try again when it has ended.`);
  }
}

/** Waits between tries without blocking the event loop. */
export async function redoing<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  let busySince: number | undefined;
  for (let rounds = 0; ; ) {
    try {
      return await work();
    } catch (error) {
      busySince = error instanceof BusyError ? (busySince ?? Date.now()) : undefined;
      const goesOn = busySince ? Date.now() - busySince < GIVE_UP_MS : error instanceof ChangedError;
      if (!goesOn || (!busySince && ++rounds > MOST_ROUNDS)) throw error;
      await new Promise((resolve) => setTimeout(resolve, Math.random() * LONGEST_PAUSE_MS));
    }
  }
}
