import { type Dirent, existsSync, readdirSync, type Stats, statSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { RefusedError } from "./errors.ts";
import { DRAFT_FOLDER, readWithStats } from "./files.ts";
import { assertFits } from "./limits.ts";
import { folded, realPath } from "./paths.ts";
import { BusyError, blockingWhileBusy, ChangedError } from "./redo.ts";
import { commit, type FileChange, recover } from "./transaction.ts";

/**
 * The files that a caller may touch. Every path from a caller goes through `locate`. It remembers each file that
 * `read` or `exists` has seen, and refuses to `write` one that has changed since.
 */
export class Workspace {
  /** By absolute path, the versions that this call saw first and last. */
  private readonly seen = new Map<string, { first: Version; last: Version }>();
  private readonly recovered = new Set<string>();

  private constructor(
    /** Relative paths start here. */
    readonly root: string,
    private readonly confined: boolean,
    private readonly writable: boolean,
    private readonly except: string[] = [],
  ) {}

  /** A person's own shell: any path. */
  static unconfined(root: string): Workspace {
    return new Workspace(root, false, true);
  }

  /** `except` names files and folders that stay out of reach even inside the root. */
  static confinedTo(root: string, { writable, except = [] }: { writable: boolean; except?: string[] }): Workspace {
    const real = (path: string) => realPath(resolve(path));
    return new Workspace(real(root), true, writable, except.map(real).map(folded));
  }

  /** The same place, with nothing seen yet. */
  forOneCall(): Workspace {
    return new Workspace(this.root, this.confined, this.writable, this.except);
  }

  allows(path: string): boolean {
    if (!this.confined) return true;
    const real = realPath(resolve(this.root, path));
    // An excepted file that is not there yet could be made under other capitals.
    return isInside(this.root, real) && !this.except.some((excepted) => isInside(excepted, folded(real)));
  }

  /** The absolute form of a caller's path. What a killed writer left beside it is put right first. */
  locate(path: string): string {
    if (!this.allows(path)) throw new RefusedError(`${path}: is outside the folder that this call may use.`);
    const absolute = resolve(this.root, path);
    this.recoverOnce(dirname(absolute));
    return absolute;
  }

  /** Sorted by name. */
  list(folder: string): Dirent[] {
    const absolute = this.locate(folder);
    this.recoverOnce(absolute);
    return readdirSync(absolute, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  exists(path: string): boolean {
    const absolute = this.locate(path);
    const version = versionAt(absolute);
    this.see(absolute, version);
    return version !== null;
  }

  read(path: string): Buffer {
    const absolute = this.locate(path);
    const { bytes, stats } = readWithStats(absolute);
    this.see(absolute, versionOf(stats));
    return bytes;
  }

  /** For a file that a listing did not show. */
  noteAbsent(path: string): void {
    this.see(this.locate(path), null);
  }

  /** Throws unless a file is still as last read, with no write under way beside it. */
  confirm(path: string): void {
    const absolute = resolve(this.root, path);
    this.recover(dirname(absolute));
    if (!isStill(absolute, this.seen.get(absolute)?.last ?? null)) throw new ChangedError(path);
  }

  /** One transaction. After a `ChangedError` or a `BusyError` nothing was written; see `redoing`. */
  write(changes: FileChange[]): void {
    if (!this.writable)
      throw new RefusedError(
        "This server writes no files. Its operator can start it with --workspace DIR to allow that.",
      );
    const located = changes.map((change) => {
      const { path, content } = change;
      // Git runs what its own folder holds, so a write there would reach beyond the workspace.
      const steps = this.confined
        ? relative(this.root, realPath(this.locate(path)))
            .toLowerCase()
            .split(sep)
        : [];
      if (steps.includes(".git"))
        throw new RefusedError(`${path}: is inside git's own folder, which this call may not change.`);
      if (steps.includes(DRAFT_FOLDER))
        throw new RefusedError(`${path}: is among soarctl's drafts, which this call may not change.`);
      if (content !== null) assertFits(path, content);
      return { ...change, path: this.locate(path) };
    });
    const forget = () => {
      for (const { path } of located) this.seen.delete(path);
    };
    const verify = () => {
      const stale = located.find(({ path }) => {
        const seen = this.seen.get(path);
        return seen && !isStill(path, seen.first);
      });
      if (!stale) return;
      forget();
      throw new ChangedError(relative(this.root, stale.path));
    };
    this.inTurn(() => commit(located, verify));
    forget();
  }

  private see(absolute: string, version: Version): void {
    const seen = this.seen.get(absolute);
    if (seen) seen.last = version;
    else this.seen.set(absolute, { first: version, last: version });
  }

  private recoverOnce(folder: string): void {
    if (this.recovered.has(folder)) return;
    try {
      if (this.allows(folder)) this.recover(folder);
      this.recovered.add(folder);
    } catch (error) {
      // A living writer leaves nothing to put right, and `confirm` catches a pair that it has half written.
      if (!(error instanceof BusyError) || error.isFinal) throw error;
    }
  }

  private recover(folder: string): void {
    if (existsSync(folder + sep + DRAFT_FOLDER)) this.inTurn(() => recover(folder));
  }

  /** A server has other calls to answer, so there `redoing` does the waiting. */
  private inTurn(work: () => void): void {
    if (this.confined) work();
    else blockingWhileBusy(work);
  }
}

/** Any write changes one of these, and unlike a hash they cost a reading command nothing. Null is no file. */
type Version = number[] | null;

function versionOf({ ino, size, mtimeMs, ctimeMs }: Stats): Version {
  return [ino, size, mtimeMs, ctimeMs];
}

function versionAt(path: string): Version {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? versionOf(stats) : null;
}

function isStill(path: string, version: Version): boolean {
  const now = versionAt(path);
  return now && version ? now.every((part, at) => part === version[at]) : now === version;
}

/** A path as reports for machines spell it. */
export function slashed(path: string): string {
  return path.replaceAll(sep, "/").replace(/^\.\//, "");
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
