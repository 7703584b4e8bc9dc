// One file can be spelt in several ways: through links, and in other capitals.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** As these systems' disks do by default. */
export const IGNORES_CASE = process.platform === "win32" || process.platform === "darwin";

/** The same for two names that Windows or macOS takes for one. */
export function folded(path: string): string {
  return path.normalize().toLowerCase();
}

/** Resolves the links in the part of a path that exists. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}
