// A lock between processes that survives a kill. Its folder holds exactly one file, named HOLDER~NOTE, and every change
// of hands is one rename, so two processes can never both take it, not even from a holder that has died.
import { mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join, sep } from "node:path";
import { errorCode, RefusedError } from "../platform/errors.ts";
import { makePrivateFolder, OWNER_ONLY, sha256, storedText } from "./store.ts";

const FREE = "free";
const MACHINE = sha256(hostname()).slice(0, 8);
/** A holder keeps it for a millisecond. One on another machine is taken for dead after this long. */
const ABANDONED_MS = 10_000;
const GIVE_UP_MS = 15_000;

export class Lock {
  /** The note as this process last left it. */
  private note = "";
  private turns = 0;

  constructor(private readonly folder: string) {}

  /** `work` gets the last holder's note, and may leave a new one. `isOwn` says that nobody else has left one since we did. */
  hold(work: (note: string, isOwn: boolean) => string | undefined): void {
    this.turns += 1;
    const holder = `${MACHINE}-${process.pid}-${this.turns}`;
    const isOwn = this.note !== "" && this.take(`${FREE}~${this.note}`, holder);
    const note = isOwn ? this.note : this.wait(holder);
    let next: string | undefined;
    try {
      next = work(note, isOwn);
    } finally {
      this.note = next ?? "";
      this.rename(`${holder}~${note}`, `${FREE}~${next ?? note}`);
    }
  }

  /** The last note, without waiting for the lock. */
  peek(): string {
    return this.current()?.split("~")[1] ?? "";
  }

  private wait(holder: string): string {
    const started = Date.now();
    let seen = { name: "", since: started };
    while (Date.now() - started < GIVE_UP_MS) {
      const name = this.current();
      if (name === undefined) this.create();
      else {
        if (name !== seen.name) seen = { name, since: Date.now() };
        const isAvailable = name.startsWith(FREE) || hasDied(name) || Date.now() - seen.since > ABANDONED_MS;
        if (isAvailable && this.take(name, holder)) return name.split("~")[1] as string;
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random());
    }
    throw new RefusedError(`${this.folder}: the lock cannot be taken. If no soarctl is running, remove this folder.`);
  }

  private take(name: string, holder: string): boolean {
    try {
      this.rename(name, `${holder}~${name.split("~")[1]}`);
      return true;
    } catch (error) {
      if (errorCode(error) === "ENOENT") return false;
      throw error;
    }
  }

  private rename(from: string, to: string): void {
    renameSync(this.folder + sep + from, this.folder + sep + to);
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
  private create(): void {
    makePrivateFolder(dirname(this.folder));
    const draft = mkdtempSync(`${this.folder}-`);
    try {
      writeFileSync(join(draft, `${FREE}~`), storedText({}), { mode: OWNER_ONLY });
      renameSync(draft, this.folder);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (!["ENOTEMPTY", "EEXIST", "EPERM"].includes(errorCode(error) ?? "")) throw error;
    }
  }
}

function hasDied(name: string): boolean {
  const [machine, pid] = name.split("-");
  if (machine !== MACHINE) return false;
  try {
    // Our own number can only be a former process's, since nothing else runs while we hold the lock.
    return Number(pid) === process.pid || !process.kill(Number(pid), 0);
  } catch (error) {
    return errorCode(error) === "ESRCH";
  }
}
