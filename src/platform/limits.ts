// The limits that docs/limits.md states.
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
