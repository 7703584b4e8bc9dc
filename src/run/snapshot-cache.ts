// Where the memory of a started Python is kept between commands. It is code, so only its owner may have written it.
import { mkdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { homeFolder } from "../platform/config-files.ts";
import { writeFiles } from "../platform/files.ts";

const snapshotFile = () => join(homeFolder(), "cache", "python.snapshot");

export function cachedSnapshot(): string | undefined {
  try {
    const stats = statSync(snapshotFile());
    const isPrivate = !process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o777) === 0o600);
    return stats.isFile() && isPrivate ? realpathSync(snapshotFile()) : undefined;
  } catch {
    return undefined;
  }
}

export function cacheSnapshot(content: Uint8Array): void {
  try {
    mkdirSync(dirname(snapshotFile()), { recursive: true, mode: 0o700 });
    writeFiles([{ path: snapshotFile(), content, mode: 0o600 }]);
  } catch {
    // A home that cannot be written, as in some CI jobs, costs only a slower start.
  }
}
