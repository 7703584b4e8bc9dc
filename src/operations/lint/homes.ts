// Which folder the repository prefix of a call means.
import { readdirSync } from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import type { Library } from "../../analysis/callees.ts";
import { isInside, type Workspace } from "../../platform/workspace.ts";
import { diskFile, searchFolder } from "../../sources/disk.ts";
import { isHalf, isIgnored, type Pair, pairUp, type SourceFile } from "../../sources/pair.ts";
import { isFolder, type Place } from "./place.ts";
import { Siblings } from "./siblings.ts";

/** What `local/` means, unless a config says otherwise. */
export interface Home {
  /** A prefix of this name means it too. */
  name: string;
  siblings: Siblings;
  /** Searched only for what the siblings lack, since a whole repository may be large. */
  wider?: Siblings;
}

export class Homes {
  private readonly known = new Map<string, Home>();

  constructor(private readonly workspace: Workspace) {}

  /** `list` is called once for each key, and only if a playbook calls something. */
  of(key: string, name: string, list: () => Pair[]): Home {
    const home = this.known.get(key) ?? { name, siblings: new Siblings(list) };
    this.known.set(key, home);
    return home;
  }

  /** For a file that was named by itself: its folder with the `custom_functions` in it, and then its repository. */
  around({ root, folder }: Place): Home {
    const beside = this.of(`beside ${folder}`, basename(folder), () => this.pairsBeside(folder));
    return root ? { name: basename(root), siblings: beside.siblings, wider: this.below(root).siblings } : beside;
  }

  libraryFor(caller: string, { config, root = "", folder }: Place, usual: Home | undefined): Library {
    const repository = ({ siblings, wider }: Home, isWhole: boolean, isOwn: boolean): ReturnType<Library> => ({
      certain: isWhole || isOwn,
      isWhole,
      isOwn,
      find: (kind, name) => siblings.find(kind, name, caller) ?? (isOwn ? wider?.find(kind, name, caller) : undefined),
      names: (kind) => ((isOwn && wider) || siblings).names(kind),
    });
    return (prefix) => {
      if (!config || !Object.hasOwn(config.repositories, prefix))
        return (
          usual && repository(usual, false, prefix === "local" || prefix.toLowerCase() === usual.name.toLowerCase())
        );
      const named = config.repositories[prefix];
      const path = typeof named === "string" && resolve(root, named);
      return path && this.workspace.allows(path)
        ? repository(this.below(path), true, isInside(path, folder))
        : undefined;
    };
  }

  private below(folder: string): Home {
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
