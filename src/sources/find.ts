// From the references that a user gives to the pairs that they mean.
import { existsSync } from "node:fs";
import { posix, resolve } from "node:path";
import { InputError, OutsideError, RefusedError } from "../platform/errors.ts";
import { TooLargeError } from "../platform/files.ts";
import type { InstanceContext, SourceContext } from "./context.ts";
import { diskFile, isFolder, noSuchPath, pairOnDisk, searchFolder } from "./disk.ts";
import { ARCHIVE, type Pair, type SourceFile, unreadablePair } from "./pair.ts";

/** With no reference, the current folder. A pair named twice, as by both its halves, comes once. */
export async function findPairs(references: string[], context: SourceContext): Promise<Pair[]> {
  const pairs = new Map<string, Pair>();
  for (const reference of references.length > 0 ? references : ["."]) {
    const found = await pairsAt(reference, context).catch((error) => {
      if (error instanceof RefusedError || error instanceof OutsideError) throw error;
      return [unreadablePair(reference, "disk", error)];
    });
    for (const pair of found) {
      const key =
        references.length > 1
          ? resolve(context.workspace.root, (pair.json ?? pair.python)?.path ?? "")
          : String(pairs.size);
      if (!pairs.has(key)) pairs.set(key, pair);
    }
  }
  return [...pairs.values()];
}

async function pairsAt(reference: string, context: SourceContext): Promise<Pair[]> {
  const { workspace } = context;
  const absolute = workspace.locate(reference);
  if (existsSync(absolute)) {
    if (isFolder(absolute)) return withArchives(searchFolder(reference, workspace), context);
    return ARCHIVE.test(reference) ? openArchive(diskFile(reference, workspace)) : [pairOnDisk(reference, workspace)];
  }
  if (reference === "-") return fromStdin(await context.readStdin());
  if (reference.startsWith("soar:") && context.outside) {
    const { pairsOnInstance } = await import("./instance.ts");
    return pairsOnInstance(reference, context as InstanceContext);
  }
  // `C:\x` and `C:/x` are on a drive. Git would know no such path in a revision.
  const [, revision, path] = /^(?![a-z]:[\\/])([^:]*):(.*)$/is.exec(reference) ?? [];
  if (revision === undefined || path === undefined) throw noSuchPath(reference, workspace);
  const { searchRevision } = await import("./revision.ts");
  try {
    return await withArchives(searchRevision(revision, path, workspace), context);
  } catch (error) {
    if (!(error instanceof InputError) || !error.message.startsWith("git")) throw error;
    throw new InputError(`${reference}: no such file or folder, and not a path in a revision (${error.message}).`);
  }
}

async function withArchives(
  { pairs, archives, linkedFolders = [] }: ReturnType<typeof searchFolder>,
  { remark }: SourceContext,
): Promise<Pair[]> {
  for (const path of linkedFolders)
    remark(`Skipped ${path}: links to folders are not followed. Name it to include it.`);
  const open = archives.length > 1 ? (await import("./archive.ts")).forgetfulOpener() : openArchive;
  for (const [relativePath, file] of archives) {
    try {
      for (const pair of await open(file))
        pairs.push({ ...pair, stem: posix.join(posix.dirname(relativePath), pair.stem) });
    } catch (error) {
      // Folders hold other archives too, and no export is this large.
      if (error instanceof TooLargeError) remark(`Skipped ${error.message}`);
      else pairs.push(unreadablePair(file.path, "archive", error));
    }
  }
  return pairs;
}

async function openArchive(file: SourceFile): Promise<Pair[]> {
  const { pairsInArchive } = await import("./archive.ts");
  return pairsInArchive(file.read(), file.path);
}

function fromStdin(bytes: Buffer): Promise<Pair[]> | Pair[] {
  const file = { path: "-", read: () => bytes };
  const isArchive = bytes[0] === 0x1f || bytes.toString("latin1", 257, 262) === "ustar";
  return isArchive ? openArchive(file) : [{ origin: "stdin", path: "-", stem: "playbook", named: true, json: file }];
}
