// The limits that docs/limits.md states.
import { InputError } from "./errors.ts";

export const MEBIBYTE = 2 ** 20;

export const LIMITS = {
  fileBytes: 32 * MEBIBYTE,
  archiveBytes: 128 * MEBIBYTE,
  archiveMembers: 10_000,
  jsonDepth: 100,
  blocks: 10_000,
} as const;

export function mebibytes(bytes: number): string {
  return `${bytes / MEBIBYTE} MiB`;
}

/** A file that is too large to be read is not written either. */
export function assertFits(path: string, content: string | Uint8Array): void {
  if (Buffer.byteLength(content) > LIMITS.fileBytes)
    throw new InputError(`${path}: was not written, since it would pass the limit of ${mebibytes(LIMITS.fileBytes)}.`);
}
