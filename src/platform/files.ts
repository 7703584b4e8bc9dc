import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  futimesSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { errorCode, InputError } from "./errors.ts";
import { LIMITS, mebibytes } from "./limits.ts";
import { onceFree } from "./windows.ts";

/** Where a transaction keeps its work, beside the files that it changes. */
export const DRAFT_FOLDER = ".soarctl-drafts";

export class TooLargeError extends InputError {
  constructor(file: string, limit: number) {
    super(`${file}: is larger than the limit of ${mebibytes(limit)}.`);
  }
}

export function readBytes(path: string, limit: number = LIMITS.fileBytes): Buffer {
  return readWithStats(path, limit).bytes;
}

export function readWithStats(path: string, limit: number = LIMITS.fileBytes): { bytes: Buffer; stats: Stats } {
  const file = openSync(path, "r");
  try {
    const stats = fstatSync(file);
    if (stats.size > limit) throw new TooLargeError(path, limit);
    return { bytes: readFileSync(file), stats };
  } finally {
    closeSync(file);
  }
}

export async function readStream(
  stream: AsyncIterable<Uint8Array>,
  name: string,
  limit: number = LIMITS.fileBytes,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limit) throw new TooLargeError(name, limit);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export interface FileContent {
  path: string;
  content: string | Uint8Array;
  /** By default an existing file keeps its mode. */
  mode?: number;
  /** In seconds since 1970; by default, now. */
  modified?: number;
}

/** The file that a write to a path changes, so that links are kept. */
export function targetOf(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}

/** Creates a file with the mode and owner of the one that it will replace, whatever the umask. */
export function createLike(
  model: Stats | undefined,
  { path, content, mode = model?.mode, modified }: FileContent,
): void {
  const file = openSync(path, "wx", mode);
  try {
    writeFileSync(file, content);
    if (model) unlessForbidden(() => fchownSync(file, -1, model.gid));
    if (model && process.getuid?.() === 0) unlessForbidden(() => fchownSync(file, model.uid, -1));
    if (mode !== undefined) unlessForbidden(() => fchmodSync(file, mode & 0o7777));
    if (modified !== undefined) futimesSync(file, modified, modified);
  } finally {
    closeSync(file);
  }
}

/** Replaces whatever file has the new name. */
export function moveFile(from: string, to: string): void {
  onceFree(() => renameSync(from, to));
}

/** A user may not be in the group, and some file systems have neither owners nor modes. */
function unlessForbidden(change: () => void): void {
  try {
    change();
  } catch (error) {
    if (!["EPERM", "EINVAL", "ENOTSUP", "ENOSYS", "EACCES"].includes(errorCode(error) ?? "")) throw error;
  }
}

/** For settings and state, whose files each stand alone; a caller's files go through a `Workspace`. A failed write changes nothing. */
export function writeFiles(files: FileContent[]): void {
  const staged: { temporary: string; target: string }[] = [];
  try {
    for (const file of files) {
      const target = targetOf(file.path);
      const existing = statSync(target, { throwIfNoEntry: false });
      if (existing?.isDirectory()) throw new InputError(`${file.path}: is a folder, not a file.`);
      mkdirSync(dirname(target), { recursive: true });
      const temporary = join(dirname(target), `.soarctl-${randomUUID()}.tmp`);
      staged.push({ temporary, target });
      createLike(existing, { ...file, path: temporary });
    }
    for (const { temporary, target } of staged) moveFile(temporary, target);
  } catch (error) {
    for (const { temporary } of staged) rmSync(temporary, { force: true });
    throw error;
  }
}
