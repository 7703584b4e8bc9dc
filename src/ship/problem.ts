import { describeError, type ExitCode, exitCodeOf, RefusedError } from "../platform/errors.ts";

/** Why one playbook of a sync could not be handled, while the others can. */
export interface SyncProblem {
  message: string;
  exitCode: ExitCode;
}

export function problemOf(error: unknown): SyncProblem {
  if (error instanceof RefusedError) throw error;
  return { message: describeError(error), exitCode: exitCodeOf(error) };
}
