import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "./errors.ts";
import { LIMITS, mebibytes } from "./limits.ts";

export class TooLargeError extends InputError {
  constructor(file: string, limit: number) {
    super(`${file}: is larger than the limit of ${mebibytes(limit)}.`);
  }
}

export function readBytes(path: string, limit: number = LIMITS.fileBytes): Buffer {
  const file = openSync(path, "r");
  try {
    if (fstatSync(file).size > limit) throw new TooLargeError(path, limit);
    return readFileSync(file);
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
}

/** Writes every file beside its target before it renames any, so a failed write changes nothing. Links are kept. */
export function writeFiles(files: FileContent[]): void {
  const staged: { temporary: string; target: string }[] = [];
  try {
    for (const { path, content, mode } of files) {
      const target = existsSync(path) ? realpathSync(path) : path;
      const existing = statSync(target, { throwIfNoEntry: false });
      if (existing?.isDirectory()) throw new InputError(`${path}: is a folder, not a file.`);
      mkdirSync(dirname(target), { recursive: true });
      const temporary = join(dirname(target), `.soarctl-${randomUUID()}.tmp`);
      staged.push({ temporary, target });
      writeFileSync(temporary, content, { mode: mode ?? existing?.mode, flag: "wx" });
    }
    for (const { temporary, target } of staged) renameSync(temporary, target);
  } catch (error) {
    for (const { temporary } of staged) rmSync(temporary, { force: true });
    throw error;
  }
}
