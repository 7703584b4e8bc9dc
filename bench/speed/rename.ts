// `rename asset` changes its input, so each round renames there and back.
import { execFileSync } from "node:child_process";
import type { Item } from "../../src/project/inventory/inventory.ts";
import { printTable } from "../corpus-files.ts";
import { baseline, race, soarctl } from "../timing.ts";

const TARGET = 1;

export function assetsByUse(path: string): Item[] {
  const [node, ...args] = soarctl("inventory", path, "--json");
  const assets: Item[] = JSON.parse(execFileSync(node, args, { encoding: "utf8", maxBuffer: 2 ** 28 })).assets;
  return assets.sort((a, b) => b.used_by.length - a.used_by.length);
}

export function printRename(folder: string): void {
  const assets = assetsByUse(folder);
  const chosen = { "the most used": assets[0], "the tenth most used": assets[9] };
  printTable(
    ["`rename asset`, 1,000 playbooks", "Playbooks that change", "Times (ms)", "Ratio to the baseline", "Target"],
    Object.entries(chosen).map(([which, { name = "", used_by: users = [] } = {}]) => {
      const rename = (old: string, now: string) => soarctl("rename", "asset", old, now, folder);
      const [there = 0, back = 0, theirs = 0] = race(
        [rename(name, "renamed"), rename("renamed", name), baseline(folder)],
        5,
        [0],
      );
      const ours = (there + back) / 2;
      const times = `${ours.toFixed(0)} / ${theirs.toFixed(0)}`;
      return [
        which,
        users.length,
        times,
        (ours / theirs).toFixed(2),
        `${TARGET}${ours / theirs > TARGET ? " (missed)" : ""}`,
      ];
    }),
  );
}
