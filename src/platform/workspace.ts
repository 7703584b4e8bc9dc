import { type Dirent, existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { RefusedError } from "./errors.ts";
import { type FileContent, readBytes, writeFiles } from "./files.ts";

/** The files that a caller may touch. Every path from a caller goes through `locate` or `write`. */
export class Workspace {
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
    return new Workspace(real(root), true, writable, except.map(real));
  }

  forOneCall(): Workspace {
    return new Workspace(this.root, this.confined, this.writable, this.except);
  }

  allows(path: string): boolean {
    if (!this.confined) return true;
    const real = realPath(resolve(this.root, path));
    return isInside(this.root, real) && !this.except.some((excepted) => isInside(excepted, real));
  }

  /** The absolute form of a caller's path. */
  locate(path: string): string {
    if (!this.allows(path)) throw new RefusedError(`${path}: is outside the folder that this call may use.`);
    return resolve(this.root, path);
  }

  list(folder: string): Dirent[] {
    return readdirSync(this.locate(folder), { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  read(path: string): Buffer {
    return readBytes(this.locate(path));
  }

  confirm(path: string): void {
    this.locate(path);
  }

  write(files: FileContent[]): void {
    if (!this.writable)
      throw new RefusedError("This server writes no files. Start it with --workspace DIR to allow that.");
    for (const { path } of files) {
      // Git runs what its own folder holds, so a write there would reach beyond the workspace.
      if (this.confined && /(^|[\\/])\.git([\\/]|$)/i.test(relative(this.root, realPath(this.locate(path))))) {
        throw new RefusedError(`${path}: is inside git's own folder, which this call may not change.`);
      }
    }
    writeFiles(files.map((file) => ({ ...file, path: this.locate(file.path) })));
  }
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Resolves the links in the part of a path that exists. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}
