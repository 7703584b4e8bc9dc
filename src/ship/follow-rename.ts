// Brings the map file in step with a rename. Each instance keeps its own name for the thing.
import { dirname, join } from "node:path";
import { decodeText } from "../platform/text.ts";
import type { Follower } from "../project/rename/renaming.ts";
import { withTexts } from "../project/rename/yaml-text.ts";
import { folderAbove } from "../sources/disk.ts";
import { MAP_FILE } from "./mapping.ts";

export const renameInMaps: Follower = ({ renaming: { kind, old, now }, members, workspace }) => {
  if (kind !== "assets" && kind !== "labels") return [];
  const folders = new Set(members.flatMap(({ uses, path }) => (uses[kind].has(old) ? dirname(path) : [])));
  const homes = new Set([...folders].flatMap((folder) => folderAbove(folder, MAP_FILE, workspace) ?? []));
  return [...homes].map((home) => {
    const path = join(home, MAP_FILE);
    const before = decodeText(workspace.read(path), path);
    const after = withTexts(before, path, ({ text, isKey, keys }) =>
      isKey && text === old && keys.length === 3 && keys[2] === kind ? now : undefined,
    );
    return { path, before, after };
  });
};
