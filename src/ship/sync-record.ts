// What a folder and each instance held when they last agreed. It belongs to one working copy, so git ignores it.

import { randomBytes } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import { InputError } from "../platform/errors.ts";
import type { FileContent } from "../platform/files.ts";
import { redoing } from "../platform/redo.ts";
import { decodeText } from "../platform/text.ts";
import type { Workspace } from "../platform/workspace.ts";
import { saveFiles } from "../project/write.ts";

const STATE_FOLDER = ".soarctl";
export const SYNC_FILE = join(STATE_FOLDER, "sync.json");
const VERSION = 1;
const MAX_NAME_BYTES = 200;

/** Something that the instance held. */
const held = z.object({ id: z.number().optional(), fingerprint: z.string() });
export type Held = z.output<typeof held>;

const synced = z.object({
  id: z.number(),
  /** Fingerprints: of the files, of the files once mapped, and of the instance's copy. */
  local: z.string(),
  outgoing: z.string(),
  remote: z.string(),
  /** Where git's HEAD was, and how many moves its reflog had. */
  head: z.object({ commit: z.string(), moves: z.number() }).optional(),
  /** The last change that the files took over from the instance. */
  taken: z.object({ from: held, to: held }).optional(),
});
export type Synced = z.output<typeof synced>;

const recordFile = z.object({
  version: z.literal(VERSION),
  /** By URL, since a name can be pointed elsewhere. `synced` is by repository and path. */
  instances: z.record(z.string(), z.object({ repository: z.string(), synced: z.record(z.string(), synced) })),
});

export class SyncRecord {
  private readonly known: z.output<typeof recordFile>["instances"][string] | undefined;
  private readonly fresh = new Map<string, Synced>();

  constructor(
    private readonly folder: string,
    private readonly url: string,
    private readonly workspace: Workspace,
  ) {
    this.known = this.read().instances[url];
  }

  /** The repository that the folder was first synced with. */
  get repository(): string | undefined {
    return this.known?.repository;
  }

  get(repository: string, repoPath: string): Synced | undefined {
    return this.known?.synced[`${repository}/${repoPath}`];
  }

  set(repository: string, repoPath: string, now: Synced): void {
    if (JSON.stringify(this.get(repository, repoPath)) !== JSON.stringify(now))
      this.fresh.set(`${repository}/${repoPath}`, now);
  }

  /** Reads the file again, so that a sync with another instance meanwhile is kept. */
  /** Read anew, so that the entries of another sync that ran meanwhile stay. */
  async save(repository: string): Promise<void> {
    if (this.fresh.size === 0) return;
    await redoing(() => {
      const record = this.read();
      const own = record.instances[this.url] ?? { repository, synced: {} };
      record.instances[this.url] = { ...own, synced: { ...own.synced, ...Object.fromEntries(this.fresh) } };
      this.write({ path: join(this.folder, SYNC_FILE), content: `${JSON.stringify(record, null, 2)}\n` });
    });
    this.fresh.clear();
  }

  /** Keeps copies of files that are about to be replaced, and says where. */
  keep(files: FileContent[]): string {
    // Names alone may be equal once they are cut, or on a disk that ignores case.
    const stamp = `${new Date().toISOString().replace(/[-:]/g, "")}-${randomBytes(4).toString("hex")}`;
    const copies = files.map(({ path, content }) => ({
      path: join(this.folder, STATE_FOLDER, "replaced", `${stamp}-${flatName(path)}`),
      content,
    }));
    this.write(...copies);
    return copies.map(({ path }) => path).join(" and ");
  }

  private write(...files: FileContent[]): void {
    saveFiles([...files, { path: join(this.folder, STATE_FOLDER, ".gitignore"), content: "*\n" }], this.workspace);
  }

  private read(): z.output<typeof recordFile> {
    const path = join(this.folder, SYNC_FILE);
    if (!this.workspace.exists(path)) return { version: VERSION, instances: {} };
    const text = decodeText(this.workspace.read(path), path);
    try {
      return recordFile.parse(JSON.parse(text));
    } catch {
      throw new InputError(
        `${path}: is damaged, or was written by a newer soarctl. Upgrade, or delete it and pull; no file of yours will be overwritten.`,
      );
    }
  }
}

/** The end of a path, as one name that any disk takes. */
function flatName(path: string): string {
  const end = Buffer.from(path).subarray(-MAX_NAME_BYTES).toString();
  return end.replace(/[^\p{L}\p{M}\p{N}.-]+/gu, "_");
}
