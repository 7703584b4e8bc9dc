// The limits of one run, which docs/test/run.md states.
import { MEBIBYTE } from "../platform/limits.ts";

export const RUN_LIMITS = {
  seconds: 10,
  memoryBytes: 1024 * MEBIBYTE,
  /** Of files that the code writes, which are kept in memory. */
  fileBytes: 128 * MEBIBYTE,
  /** Of all that the code prints, logs, saves and passes to SOAR. */
  outputBytes: 64 * MEBIBYTE,
  logBytes: 4 * MEBIBYTE,
  events: 200_000,
  /** Of a run on data that soarctl made up, which may well send a loop round for ever. */
  trialEvents: 10_000,
  packageBytes: 128 * MEBIBYTE,
} as const;
