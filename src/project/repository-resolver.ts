// Which folder the repository prefix of a call means.
import { readdirSync } from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import type { Repositories } from "../analysis/callees.ts";
import { isInside, type Workspace } from "../platform/workspace.ts";
import { diskFile, isFolder, searchFolder } from "../sources/disk.ts";
import { isHalf, isIgnored, type Pair, pairUp, type SourceFile } from "../sources/pair.ts";
import { CalleeIndex } from "./callee-index.ts";
import type { FolderSettings } from "./folder-settings.ts";

/** What `local/` means, unless a config says otherwise. */
export interface LocalRepository {
  /** A prefix of this name means it too. */
  name: string;
  callees: CalleeIndex;
  /** Searched only for what `callees` lacks, since a whole repository may be large. */
  wider?: CalleeIndex;
  /** It is a git revision, for which the files on disk cannot stand. */
  isRevision?: boolean;
}

export class RepositoryResolver {
  private readonly known = new Map<string, LocalRepository>();

  constructor(private readonly workspace: Workspace) {}

  /** `list` is called once for each key, and only if a playbook calls something. */
  of(key: string, name: string, list: () => Pair[]): LocalRepository {
    const local = this.known.get(key) ?? { name, callees: new CalleeIndex(list) };
    this.known.set(key, local);
    return local;
  }

  /** For a file that was named by itself: its folder with the `custom_functions` in it, and then its repository. */
  around({ root, folder }: FolderSettings): LocalRepository {
    const beside = this.of(`beside ${folder}`, basename(folder), () => this.pairsBeside(folder));
    return root ? { name: basename(root), callees: beside.callees, wider: this.below(root).callees } : beside;
  }

  libraryFor(
    caller: string,
    { config, root = "", folder }: FolderSettings,
    local: LocalRepository | undefined,
  ): Repositories {
    const repository = (
      { callees, wider }: LocalRepository,
      isWhole: boolean,
      isOwn: boolean,
    ): ReturnType<Repositories> => ({
      certain: isWhole || isOwn,
      isWhole,
      isOwn,
      find: (kind, name) => callees.find(kind, name, caller) ?? (isOwn ? wider?.find(kind, name, caller) : undefined),
      names: (kind) => ((isOwn && wider) || callees).names(kind),
    });
    return (prefix) => {
      if (!config || !Object.hasOwn(config.repositories, prefix))
        return (
          local && repository(local, false, prefix === "local" || prefix.toLowerCase() === local.name.toLowerCase())
        );
      const named = config.repositories[prefix];
      const path = typeof named === "string" && resolve(root, named);
      if (!path || !this.workspace.allows(path)) return undefined;
      const isOwn = isInside(path, folder);
      return repository(isOwn && local?.isRevision ? local : this.below(path), true, isOwn);
    };
  }

  private below(folder: string): LocalRepository {
    const shown = relative(this.workspace.root, folder) || ".";
    return this.of(`below ${folder}`, basename(folder), () => searchFolder(shown, this.workspace).pairs);
  }

  private pairsBeside(folder: string): Pair[] {
    const files = ["", "custom_functions/"].flatMap((below) => {
      const path = join(folder, below);
      return (this.workspace.allows(path) && isFolder(path) ? readdirSync(path) : [])
        .filter((name) => isHalf(name) && !isIgnored(name))
        .map((name): [string, SourceFile] => [below + name, diskFile(folder + sep + below + name, this.workspace)]);
    });
    return pairUp(files, "disk", false);
  }
}
