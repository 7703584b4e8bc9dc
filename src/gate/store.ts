// The gate's own files: each has a format version, and only their owner may read them.
import { hash } from "node:crypto";
import { mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { readText } from "../platform/config-files.ts";
import { errorCode, RefusedError } from "../platform/errors.ts";
import { writeFiles } from "../platform/files.ts";

export const OWNER_ONLY = 0o600;

export function sha256(text: string): string {
  return hash("sha256", text);
}

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

export function storedText(content: object): string {
  return `${JSON.stringify({ version: 1, ...content }, null, 2)}\n`;
}

export function writeStored(path: string, content: object): void {
  makePrivateFolder(dirname(path));
  writeFiles([{ path, content: storedText(content), mode: OWNER_ONLY }]);
}

/** Undefined if there is no such file. One that cannot be read refuses whatever depends on it. */
export function readStored<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> | undefined {
  let isNewer = false;
  let place = "";
  try {
    const content = JSON.parse(readText(path));
    isNewer = content.version > 1;
    if (content.version === 1) return schema.parse(content);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    if (error instanceof z.ZodError) place = ` (at ${error.issues[0]?.path.join(".")})`;
    if (error instanceof SyntaxError) place = " (it is not valid JSON)";
  }
  throw new RefusedError(
    isNewer
      ? `${path}: was written by a later soarctl. Upgrade this one.`
      : `${path}: is damaged or unreadable${place}, so the gate refuses what depends on it. Restore it from a backup, or remove it.`,
  );
}

/** Changes whenever the file is written or replaced. Undefined if there is none. */
export function fileStamp(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}
