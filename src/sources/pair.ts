// A playbook's two files, wherever they are, before anything is read.

export interface SourceFile {
  /** As messages show it. For a file on disk, also the path to write to. */
  path: string;
  read(): Uint8Array;
  /** Throws if a writer has been at the file since `read`, so that two halves are never of different versions. */
  confirm?(): void;
}

export interface Pair {
  origin: "disk" | "archive" | "git" | "stdin" | "instance";
  /** The `.json`, or the archive that holds it. */
  path: string;
  /** The place under the folder or archive that was named, without extension and with forward slashes. */
  stem: string;
  /** The user named it, and did not just name a folder above it. */
  named: boolean;
  /** It came from an instance and seems to hold a secret, so it must not be given out in a form that cannot be redacted. */
  holdsSecret?: boolean;
  json?: SourceFile;
  python?: SourceFile;
}

const HALF = /\.(json|py)$/i;
export const ARCHIVE = /\.(tgz|tar|tar\.gz)$/i;

export function isHalf(path: string): boolean {
  return HALF.test(path);
}

export function withoutExtension(path: string): string {
  return path.replace(HALF, "");
}

/** Hidden entries include git's folder and the `._` files that macOS adds. */
export function isIgnored(name: string): boolean {
  return name.startsWith(".") || name === "node_modules" || name === "__MACOSX";
}

/** Pairs up files by their paths under one folder. */
export function pairUp(
  files: Iterable<[relativePath: string, SourceFile]>,
  origin: Pair["origin"],
  named: boolean,
): Pair[] {
  const pairs = new Map<string, Pair>();
  for (const [relativePath, file] of files) {
    if (!isHalf(relativePath)) continue;
    // macOS may spell the two names with different Unicode forms.
    const stem = withoutExtension(relativePath);
    const pair = pairs.get(stem.normalize()) ?? { origin, path: `${withoutExtension(file.path)}.json`, stem, named };
    pairs.set(stem.normalize(), pair);
    if (/\.py$/i.test(relativePath)) pair.python = file;
    else Object.assign(pair, { json: file, path: file.path });
  }
  return [...pairs.values()];
}

/** Stands for something that could not be opened, so that it is reported in its turn and the rest still runs. */
export function unreadablePair(path: string, origin: Pair["origin"], error: unknown): Pair {
  const read = () => {
    throw error;
  };
  return { origin, path, stem: path, named: true, json: { path, read } };
}
