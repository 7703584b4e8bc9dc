// The versions that some playbooks have had in git, as an instance would hold them. Git is asked about all of them at once.
import { join, posix } from "node:path";
import { blobIds, changesIn, pathInGit, readBlobs } from "../platform/git.ts";
import type { Workspace } from "../platform/workspace.ts";
import { type Mapping, toInstance } from "../refactor/instance-names.ts";
import { folderAbove } from "../sources/disk.ts";
import { instanceNameOf } from "../sources/instance.ts";
import { loadPair } from "../sources/load.ts";
import { fingerprintOf, type PlaybookOrFunction, withBothHalves } from "../sources/playbook-or-function.ts";
import type { Checkout } from "./checkout.ts";
import { MAP_FILE, mapped } from "./mapping.ts";
import type { Sync } from "./sync.ts";

/** The instance mostly holds one of the last few versions, so these are read for all playbooks together. */
const READ_AHEAD = 3;
/** Older ones are read for one playbook and the next few, up to about this many. */
const BATCH_VERSIONS = 300;

export interface Version {
  commit: string;
  /** Of the `.json`, the `.py` and the map file; "" for one that the commit lacks. */
  blobs: string[];
}

export class History {
  /** In the order of a version's `blobs`. */
  private readonly paths: Map<PlaybookOrFunction, string[]>;
  private versions?: Map<PlaybookOrFunction, Version[]>;
  private readonly ids = new Map<string, string>();
  private readonly fingerprints = new Map<string, string[]>();
  private recentBlobs = new Map<string, Buffer>();
  private olderBlobs = new Map<string, Buffer>();

  static async open(sync: Sync, items: PlaybookOrFunction[], workspace: Workspace): Promise<History | undefined> {
    if (!sync.checkout || items.length === 0) return undefined;
    const mapFolder = folderAbove(sync.copy.folder, MAP_FILE, workspace);
    const mapFile =
      mapFolder === undefined
        ? undefined
        : {
            path: pathInGit(sync.checkout.root, workspace.locate(join(mapFolder, MAP_FILE))),
            yaml: (await import("yaml")).default,
          };
    return new History(sync.checkout, sync, items, workspace, mapFile);
  }

  private constructor(
    readonly checkout: Checkout,
    private readonly sync: Sync,
    items: PlaybookOrFunction[],
    workspace: Workspace,
    private readonly mapFile?: { path: string; yaml: Pick<typeof import("yaml"), "parse"> },
  ) {
    const inGit = (path: string) =>
      sync.copy.isOnDisk ? pathInGit(checkout.root, workspace.locate(path)) : path.slice(path.indexOf(":") + 1);
    const shared = mapFile ? [mapFile.path] : [];
    this.paths = new Map(items.map((item) => [item, [inGit(item.jsonPath), inGit(item.pythonPath), ...shared]]));
  }

  /** In the checkout's history, newest first. */
  versionsOf(item: PlaybookOrFunction): Version[] {
    this.versions ??= this.readVersions();
    return this.versions.get(item) ?? [];
  }

  /** At any commits, in the history or not. */
  versionsAt(item: PlaybookOrFunction, commits: string[]): Version[] {
    const unknown = [...new Set(commits)].filter((commit) =>
      this.namesAt(item, commit).some((name) => !this.ids.has(name)),
    );
    this.lookUp(unknown.flatMap((commit) => [...this.paths.keys()].flatMap((one) => this.namesAt(one, commit))));
    return commits.map((commit) => this.versionAt(item, commit));
  }

  /** Whether shipping a version gives this fingerprint. */
  gives(item: PlaybookOrFunction, version: Version, fingerprint: string): boolean {
    const key = version.blobs.join();
    if (!this.fingerprints.has(key)) this.fingerprints.set(key, this.shipped(item, version).map(fingerprintOf));
    return this.fingerprints.get(key)?.includes(fingerprint) === true;
  }

  /** The newest version in the history that gives a fingerprint. */
  find(item: PlaybookOrFunction, fingerprint: string): Version | undefined {
    return this.versionsOf(item).find((version) => this.gives(item, version, fingerprint));
  }

  /** Each version that can be read, as it was committed. */
  sourcesOf(item: PlaybookOrFunction): PlaybookOrFunction[] {
    return this.versionsOf(item).flatMap((version) => this.sourceAt(item, version) ?? []);
  }

  /** Under the map file of its time. From before it had one, it may have been shipped unmapped or mapped as now. */
  shipped(item: PlaybookOrFunction, version: Version): PlaybookOrFunction[] {
    const source = this.sourceAt(item, version);
    const [, , map] = this.contentsOf(item, version.blobs);
    try {
      const mapping = map && this.mappingIn(map);
      const mappings = mapping ? [mapping] : [this.sync.mapping, {}];
      // A pipeline fills blocks as it pushes, and commits nothing.
      const sources = source ? [source, this.sync.filled?.(source) ?? source] : [];
      return [
        ...new Set([...new Set(sources)].flatMap((each) => mappings.map((one) => mapped(each, toInstance(one))))),
      ];
    } catch {
      // What cannot be mapped was never shipped.
      return [];
    }
  }

  private sourceAt(item: PlaybookOrFunction, { blobs }: Version): PlaybookOrFunction | undefined {
    const [json, python] = this.contentsOf(item, blobs);
    if (!json || !python) return undefined;
    try {
      const files = {
        json: { path: item.jsonPath, read: () => json },
        python: { path: item.pythonPath, read: () => python },
      };
      const loaded = loadPair({ ...item.pair, ...files });
      return loaded && withBothHalves(loaded);
    } catch {
      // What cannot be read was never shipped.
      return undefined;
    }
  }

  private mappingIn(file: Buffer): Mapping | undefined {
    const instances = this.mapFile?.yaml.parse(file.toString(), { logLevel: "error", merge: true })?.instances ?? {};
    const key = Object.values(instanceNameOf(this.sync.soar)).find((name) => Object.hasOwn(instances, name));
    return key === undefined ? undefined : (instances[key] ?? {});
  }

  private readVersions(): Map<PlaybookOrFunction, Version[]> {
    const { root, commit } = this.checkout;
    const all = [...new Set([...this.paths.values()].flat())];
    // Git is slow with many paths, and a command line is short.
    const wanted = all.length > 50 ? [...new Set(all.map((path) => posix.dirname(path)))] : all;
    const users = new Map<string, PlaybookOrFunction[]>(all.map((path) => [path, []]));
    for (const [item, paths] of this.paths) for (const path of paths) users.get(path)?.push(item);
    const commits = new Map([...this.paths.keys()].map((item) => [item, new Set<string>()]));
    for (const [id, files] of changesIn(root, commit, wanted))
      for (const item of files.flatMap((file) => users.get(file) ?? [])) commits.get(item)?.add(id);

    this.lookUp([...commits].flatMap(([item, ids]) => [...ids].flatMap((id) => this.namesAt(item, id))));
    const versions = new Map([...commits].map(([item, ids]) => [item, [...ids].map((id) => this.versionAt(item, id))]));
    this.recentBlobs = this.read(
      [...versions.values()].flatMap((some) => some.slice(0, READ_AHEAD)).flatMap(({ blobs }) => blobs),
    );
    return versions;
  }

  private contentsOf(item: PlaybookOrFunction, ids: string[]): (Buffer | undefined)[] {
    const older = (one: PlaybookOrFunction) => this.versionsOf(one).slice(READ_AHEAD);
    const contentOf = (id: string) => this.recentBlobs.get(id) ?? this.olderBlobs.get(id);
    if (ids.some((id) => id !== "" && !contentOf(id))) {
      const items = [...this.paths.keys()];
      const batch: Version[] = [];
      for (const one of items.slice(items.indexOf(item))) if (batch.length < BATCH_VERSIONS) batch.push(...older(one));
      this.olderBlobs = this.read([...ids, ...batch.flatMap(({ blobs }) => blobs)]);
    }
    return ids.map(contentOf);
  }

  private read(ids: string[]): Map<string, Buffer> {
    return readBlobs(this.checkout.root, [...new Set(ids)].filter(Boolean));
  }

  private lookUp(names: string[]): void {
    const unique = [...new Set(names)];
    if (unique.length === 0) return;
    for (const [at, id] of blobIds(this.checkout.root, unique).entries()) this.ids.set(unique[at] as string, id);
  }

  private namesAt(item: PlaybookOrFunction, commit: string): string[] {
    return (this.paths.get(item) ?? []).map((path) => `${commit}:${path}`);
  }

  private versionAt(item: PlaybookOrFunction, commit: string): Version {
    return { commit, blobs: this.namesAt(item, commit).map((name) => this.ids.get(name) ?? "") };
  }
}
