// Export archives, read and written in memory. No member's path is ever extracted to.
import { createRequire } from "node:module";
import { gunzipSync, gzipSync } from "node:zlib";
import type * as Tar from "tar";
import type { PairText } from "../compile/pair.ts";
import { errorCode, InputError } from "../platform/errors.ts";
import { TooLargeError } from "../platform/files.ts";
import { LIMITS } from "../platform/limits.ts";
import { isHalf, isIgnored, type Pair, pairUp, type SourceFile } from "./pair.ts";

const BLOCK_BYTES = 512;

/** Most commands that can open an archive meet none, and loading this would be a tenth of their time. */
const loadTar = () => createRequire(import.meta.url)("tar") as typeof Tar;

/** A hand-made archive often wraps the files in a folder. To SOAR's import, though, that folder is part of the name. */
export function pairsInArchive(bytes: Uint8Array, path: string, { keepsFolder = false } = {}): Pair[] {
  const members = readMembers(inflate(bytes, path), path);
  const isWrapped = () => members.every(({ steps }) => steps.length > 1 && steps[0] === members[0]?.steps[0]);
  while (!keepsFolder && members.length > 0 && isWrapped()) {
    for (const member of members) member.steps = member.steps.slice(1);
  }
  const files = members.map(({ steps, chunks }): [string, SourceFile] => {
    const name = steps.join("/");
    return [name, { path: `${path}/${name}`, read: () => Buffer.concat(chunks) }];
  });
  return pairUp(files, "archive", false).map((pair) => ({ ...pair, path }));
}

/** For many archives: only the last one opened stays in memory, and a pair reopens its own when it is read. */
export function forgetfulOpener(): (archive: SourceFile) => Pair[] {
  let last: { archive: SourceFile; pairs: Pair[] } | undefined;
  const open = (archive: SourceFile) => {
    if (last?.archive !== archive) last = { archive, pairs: pairsInArchive(archive.read(), archive.path) };
    return last.pairs;
  };
  const reopening = (archive: SourceFile, at: number, half: "json" | "python", path: string): SourceFile => ({
    path,
    read() {
      const member = open(archive)[at]?.[half];
      if (member?.path !== path) throw new InputError(`${archive.path}: changed while it was being read. Try again.`);
      return member.read();
    },
  });
  return (archive) =>
    open(archive).map(({ json, python, ...pair }, at) => ({
      ...pair,
      json: json && reopening(archive, at, "json", json.path),
      python: python && reopening(archive, at, "python", python.path),
    }));
}

function inflate(bytes: Uint8Array, path: string): Buffer {
  if (bytes.length === 0) throw new InputError(`${path}: the file is empty. Export it again.`);
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  try {
    return gunzipSync(bytes, { maxOutputLength: LIMITS.archiveBytes });
  } catch (error) {
    if (errorCode(error) === "ERR_BUFFER_TOO_LARGE") throw new TooLargeError(`${path} (unpacked)`, LIMITS.archiveBytes);
    throw damaged(path);
  }
}

function damaged(path: string): InputError {
  return new InputError(
    `${path}: the archive is cut short or damaged, or is not a tar archive. Export or download it again.`,
  );
}

function readMembers(tar: Buffer, path: string): { steps: string[]; chunks: Buffer[] }[] {
  if (tar[0] === 0x1f && tar[1] === 0x8b) throw new InputError(`${path}: is compressed twice. Run gunzip on it once.`);
  const members: ReturnType<typeof readMembers> = [];
  let seen = 0;
  let ended = false;
  const onReadEntry = (entry: Tar.ReadEntry) => {
    seen += 1;
    if (seen > LIMITS.archiveMembers)
      throw new InputError(`${path}: holds more than the limit of ${LIMITS.archiveMembers} members.`);
    const steps = entry.path.split(/[\\/]/).filter((step) => step !== "." && step !== "");
    const isFile = ["File", "OldFile", "ContiguousFile"].includes(entry.type);
    if (/^([\\/]|[A-Za-z]:[\\/])/.test(entry.path) || steps.includes("..")) {
      throw new InputError(
        `${path}: the member "${entry.path}" points outside the archive. SOAR never exports that; do not trust this file.`,
      );
    }
    if (isHalf(entry.path) && !steps.some(isIgnored) && entry.type !== "Directory") {
      if (!isFile)
        throw new InputError(
          `${path}: the member "${entry.path}" is a link or device, not a file. Pack the file itself.`,
        );
      if (entry.size > LIMITS.fileBytes) throw new TooLargeError(`${path}/${entry.path}`, LIMITS.fileBytes);
      const chunks: Buffer[] = [];
      members.push({ steps, chunks });
      entry.on("data", (chunk) => chunks.push(chunk));
    }
    entry.resume();
  };
  const { Parser } = loadTar();
  const parser = new Parser({ strict: true, brotli: false, zstd: false, onReadEntry });
  parser.on("eof", () => {
    ended = true;
  });
  parser.on("error", () => {
    throw damaged(path);
  });
  parser.end(tar);
  if (!ended) throw damaged(path);
  return members;
}

/** An archive as SOAR exports them. The same members and time always give the same bytes. */
function writeArchive(members: { name: string; text: string }[], mtime: Date): Buffer {
  const { Header, Pax } = loadTar();
  const blocks = members.flatMap(({ name, text }) => {
    const content = Buffer.from(text);
    const header = new Header({ path: name, type: "File", size: content.length, mode: 0o660, uid: 0, gid: 0, mtime });
    const needsPax = header.encode();
    const padding = Buffer.alloc((BLOCK_BYTES - (content.length % BLOCK_BYTES)) % BLOCK_BYTES);
    return [...(needsPax ? [new Pax({ path: name, mtime }).encode()] : []), header.block as Buffer, content, padding];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK_BYTES)]));
}

/** One playbook or custom function as SOAR imports it, dated by its own `create_time`. */
export function packPair(name: string, { json, python }: PairText): Buffer {
  const created = Date.parse(JSON.parse(json).create_time);
  const members = [
    { name: `${name}.py`, text: python },
    { name: `${name}.json`, text: json },
  ];
  return writeArchive(members, new Date(Math.max(created || 0, 0)));
}
