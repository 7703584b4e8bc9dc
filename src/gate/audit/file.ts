// The audit log on disk: JSON Lines, each holding the hash of the one before. The lock's note remembers the last
// record, so records cut from the end are missed too.
import {
  closeSync,
  existsSync,
  fdatasyncSync,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { moveFile } from "../../platform/files.ts";
import { FileLock, type Turn } from "../../platform/lock.ts";
import { OWNER_ONLY, sha256 } from "../store.ts";

export interface ChainLink {
  seq: number;
  hash: string;
}

export const BEFORE_FIRST: ChainLink = { seq: 0, hash: "" };
const TAIL_BYTES = 16_384;
const HASHED_RECORD = /^(\{"version":1,"seq":(\d+),"prev":"([0-9a-f]*)",.*),"hash":"([0-9a-f]{64})"\}$/s;

/** A line's place in the chain, or undefined if it is not a record that matches its own hash. */
export function linkOf(line: string): (ChainLink & { prev: string }) | undefined {
  const [, body, seq, prev = "", hash = ""] = HASHED_RECORD.exec(line.trim()) ?? [];
  return body !== undefined && sha256(body) === hash ? { seq: Number(seq), prev, hash } : undefined;
}

export class AuditFile {
  private readonly lock: FileLock;
  private size = 0;

  constructor(
    readonly path: string,
    private readonly maxBytes: number,
  ) {
    this.lock = new FileLock(`${path}.lock`);
  }

  /** Gives the lines as written. With `sync` they are on the disk before this resolves. */
  async append(records: object[], sync = false): Promise<string[]> {
    const lines = await this.lock.hold((turn) => this.write(turn, records, sync));
    // A turn of its own, so that the note is never behind a file that has been moved away.
    if (this.size >= this.maxBytes) await this.lock.hold((turn) => this.rotate(turn));
    return lines;
  }

  appendAtExit(records: object[]): void {
    this.lock.holdBlocking((turn) => this.write(turn, records, false));
  }

  /** The last record that a writer noted. */
  head(): ChainLink {
    return linkOfNote(this.lock.peek());
  }

  /** Oldest first. A rotated file is named after its last record. */
  rotatedFiles(): string[] {
    const [folder, name] = [dirname(this.path), basename(this.path)];
    const isRotated = (other: string) => other.startsWith(name) && /^\.\d{12}$/.test(other.slice(name.length));
    const list = () => (existsSync(folder) ? readdirSync(folder).filter(isRotated).sort() : []);
    // A listing can miss a file that appears meanwhile, and still show a later one. The next listing has both.
    const newest = list().at(-1) ?? "";
    return list()
      .filter((file) => file <= newest)
      .map((file) => join(folder, file));
  }

  private write(turn: Turn, records: object[], sync: boolean): string[] {
    const file = openSync(this.path, "a+", OWNER_ONLY);
    try {
      let last = linkOfNote(turn.note);
      if (!turn.isOwn) {
        // A writer that was killed may have written more than it noted.
        const written = repairTail(file, this.path);
        if (written && written.seq > last.seq) last = written;
        this.size = fstatSync(file).size;
      }
      const lines = records.map((record) => {
        const body = `{"version":1,"seq":${last.seq + 1},"prev":"${last.hash}",${JSON.stringify(record).slice(1, -1)}`;
        last = { seq: last.seq + 1, hash: sha256(body) };
        return `${body},"hash":"${last.hash}"}`;
      });
      const text = `${lines.join("\n")}\n`;
      writeFileSync(file, text, "utf8");
      if (sync) fdatasyncSync(file);
      this.size += Buffer.byteLength(text);
      turn.note = `${last.seq}.${last.hash}`;
      return lines;
    } finally {
      closeSync(file);
    }
  }

  private rotate(turn: Turn): void {
    if (!turn.isOwn) return;
    moveFile(this.path, `${this.path}.${String(linkOfNote(turn.note).seq).padStart(12, "0")}`);
    this.size = 0;
  }
}

function linkOfNote(note: string): ChainLink {
  const [seq, hash] = note.split(".");
  return hash ? { seq: Number(seq), hash } : BEFORE_FIRST;
}

/** Drops a last line that a full disk or a crash left unfinished, and gives the last whole record. */
function repairTail(file: number, path: string): ChainLink | undefined {
  const { size } = fstatSync(file);
  for (let length = Math.min(size, TAIL_BYTES); ; length = Math.min(size, length * 8)) {
    const tail = Buffer.alloc(length);
    readSync(file, tail, 0, length, size - length);
    const end = tail.lastIndexOf("\n") + 1;
    const start = tail.subarray(0, Math.max(0, end - 1)).lastIndexOf("\n") + 1;
    if (start === 0 && length < size) continue;
    const unended = linkOf(tail.toString("utf8", end));
    if (unended) writeFileSync(file, "\n");
    // Windows cannot shorten a file through a handle that appends.
    else if (end < length) truncateSync(path, size - length + end);
    return unended ?? linkOf(tail.toString("utf8", start, end));
  }
}
