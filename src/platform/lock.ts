// A lock between processes that survives a kill. Its folder holds exactly one file, named HOLDER~NOTE, and every change
// of hands is one rename, so two processes can never both take it, not even from a holder that has died.
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, RefusedError } from "./errors.ts";
import { moveFile } from "./files.ts";
import { hasDied, thisProcess } from "./process-name.ts";
import { block } from "./redo.ts";

const FREE = "free";
/** A holder renames the file this often. One that has not done so for `ABANDONED_MS` is taken for dead. */
const RENEW_MS = 1000;
const ABANDONED_MS = 10_000;
const GIVE_UP_MS = 15_000;
const LONGEST_PAUSE_MS = 20;

let holders = 0;

/** One holder's time with the lock. */
export interface Turn {
  /** What the last holder left. Set it to leave another; it becomes part of a file's name, so it holds no `~` or `/`. */
  note: string;
  /** This `FileLock` left that note, and nobody has left one since. */
  readonly isOwn: boolean;
}

interface Taken {
  /** The file's present name. */
  name: string;
  turn: Turn;
}

export class FileLock {
  /** The note that this object's last turn left, if that turn went well. */
  private note = "";

  constructor(private readonly folder: string) {}

  /** Waits without blocking the event loop. It is not re-entrant, and `work` must not block for `ABANDONED_MS`. */
  async hold<Result>(work: (turn: Turn) => Result | Promise<Result>): Promise<Result> {
    const attempts = this.attempts();
    let attempt = attempts.next();
    for (; !attempt.done; attempt = attempts.next()) await sleep(attempt.value);
    const taken = attempt.value;
    const { turn } = taken;
    const renewal = setInterval(() => this.renew(taken), RENEW_MS);
    this.note = "";
    try {
      const result = await work(turn);
      if (turn.isOwn || turn.note !== noteIn(taken.name)) this.note = turn.note;
      return result;
    } finally {
      clearInterval(renewal);
      this.release(taken);
    }
  }

  /** For an `exit` listener, after which the event loop runs no more. */
  holdBlocking(work: (turn: Turn) => void): void {
    const attempts = this.attempts();
    let attempt = attempts.next();
    for (; !attempt.done; attempt = attempts.next()) block(attempt.value);
    try {
      work(attempt.value.turn);
    } finally {
      this.release(attempt.value);
    }
  }

  /** The last note, without waiting for the lock. */
  peek(): string {
    return noteIn(this.current() ?? "");
  }

  /** Yields the milliseconds to pause after each attempt that fails. */
  private *attempts(): Generator<number, Taken> {
    const { note } = this;
    const own = note && this.take(`${FREE}~${note}`);
    if (own) return { name: own, turn: { note, isOwn: true } };
    const started = Date.now();
    let seen = { name: "", since: started };
    for (let failures = 1; Date.now() - started < GIVE_UP_MS; failures += 1) {
      const found = this.current() ?? this.create();
      if (found !== seen.name) seen = { name: found, since: Date.now() };
      const isAvailable = found.startsWith(FREE) || hasDied(found) || Date.now() - seen.since > ABANDONED_MS;
      const name = isAvailable && this.take(found);
      if (name) return { name, turn: { note: noteIn(name), isOwn: false } };
      yield Math.random() * Math.min(failures, LONGEST_PAUSE_MS);
    }
    throw new RefusedError(`${this.folder}: the lock cannot be taken. If no soarctl is running, remove this folder.`);
  }

  private renew(taken: Taken): void {
    try {
      taken.name = this.take(taken.name) ?? taken.name;
    } catch {
      // Releasing meets the same fault, and has a caller to tell.
    }
  }

  private release({ name, turn }: Taken): void {
    this.rename(name, `${FREE}~${turn.note}`);
  }

  /** Gives the file's new name, unless somebody else was first. */
  private take(name: string): string | undefined {
    holders += 1;
    const taken = `${thisProcess()}-${holders}~${noteIn(name)}`;
    try {
      this.rename(name, taken);
      return taken;
    } catch (error) {
      if (errorCode(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  private rename(from: string, to: string): void {
    moveFile(this.folder + sep + from, this.folder + sep + to);
  }

  private current(): string | undefined {
    try {
      return readdirSync(this.folder).find((name) => name.includes("~"));
    } catch (error) {
      if (errorCode(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  /** The folder appears with its file already in it, and a rename never replaces a folder that holds one. */
  private create(): string {
    mkdirSync(dirname(this.folder), { recursive: true, mode: 0o700 });
    const draft = mkdtempSync(`${this.folder}-`);
    try {
      writeFileSync(join(draft, `${FREE}~`), '{ "version": 1 }\n', { mode: 0o600 });
      renameSync(draft, this.folder);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (!["ENOTEMPTY", "EEXIST", "EPERM"].includes(errorCode(error) ?? "")) throw error;
    }
    return `${FREE}~`;
  }
}

function noteIn(name: string): string {
  return name.split("~")[1] ?? "";
}
