// Brings the map file in step with a rename. Each instance keeps its own name for the thing.
import { dirname, join } from "node:path";
import { decodeText, lineAt } from "../platform/text.ts";
import type { Follower } from "../project/rename/renaming.ts";
import { withTexts } from "../project/rename/yaml-text.ts";
import { folderAbove } from "../sources/disk.ts";
import { MAP_FILE } from "./mapping.ts";

export const renameInMaps: Follower = ({
  renaming: { kind, old, now },
  members,
  isOneForOne,
  workspace,
  unfollowed,
}) => {
  if (kind !== "assets" && kind !== "labels") return [];
  const folders = new Set(members.flatMap(({ uses, path }) => (uses[kind].has(old) ? dirname(path) : [])));
  const homes = new Set([...folders].flatMap((folder) => folderAbove(folder, MAP_FILE, workspace) ?? []));
  return [...homes].map((home) => {
    const path = join(home, MAP_FILE);
    const before = decodeText(workspace.read(path), path);
    const after = withTexts(before, path, ({ text, isKey, keys, offset }) => {
      if (!isKey || text !== old || keys.length !== 3 || keys[2] !== kind) return undefined;
      if (isOneForOne) return now;
      const reason = `maps "${old}" for ${keys[1]}, and is left as it is. See whether "${now}" needs an entry there.`;
      unfollowed.push({ path, line: lineAt(before, offset), reason });
      return undefined;
    });
    return { path, before, after };
  });
};
