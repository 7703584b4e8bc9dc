// Tells an output that nobody has touched from one that was edited since. An edited playbook is as well sealed as an
// output, and SOAR's format has no room for a mark, so the mark is the file's time: the latest moment whose microseconds
// are its checksum. Whatever saves the file again gives it another.
import { hash } from "node:crypto";
import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { InputError } from "../platform/errors.ts";
import { git } from "../platform/git.ts";

/** A number below a million, to stand as the microseconds of a time. */
export function checksumOf(content: string | Uint8Array): number {
  return Number.parseInt(hash("sha1", content).slice(0, 12), 16) % 1e6;
}

/** In seconds since 1970. */
export function outputTime(content: string): number {
  // The half keeps rounding from reaching the microsecond before.
  const fraction = (checksumOf(content) + 0.5) / 1e6;
  return Math.floor(Date.now() / 1000 - fraction) + fraction;
}

export function hasOutputTime(file: string, content: string | Uint8Array): boolean {
  return Number((statSync(file, { bigint: true }).mtimeNs / 1000n) % 1_000_000n) === checksumOf(content);
}

/** A checkout gives files new times, but then git knows whether `file` holds a committed version of `original`. */
export function isVersionOf(original: string, file: string): boolean {
  const ask = (...words: string[]) => git(dirname(original), words).toString().trim();
  try {
    const id = ask("hash-object", "--", file);
    return ask("log", "-1", "--format=%H", `--find-object=${id}`, "--", basename(original)) !== "";
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
