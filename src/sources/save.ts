import { existsSync } from "node:fs";
import type { PairText } from "../compile/pair.ts";
import { readBytes } from "../platform/files.ts";
import type { Workspace } from "../platform/workspace.ts";

export interface PairPaths {
  jsonPath: string;
  pythonPath: string;
}

export function pathsOf(stem: string): PairPaths {
  return { jsonPath: `${stem}.json`, pythonPath: `${stem}.py` };
}

/** Whether a file exists with other content than this. */
export function holdsOther(path: string, content: string | Uint8Array, workspace: Workspace): boolean {
  return existsSync(workspace.locate(path)) && !holds(path, content, workspace);
}

export function holds(path: string, content: string | Uint8Array, workspace: Workspace): boolean {
  const absolute = workspace.locate(path);
  return existsSync(absolute) && readBytes(absolute).equals(Buffer.from(content));
}

/** Writes the halves that differ from what is there, and says whether any did. */
export function savePair(
  { jsonPath, pythonPath }: PairPaths,
  { json, python }: PairText,
  workspace: Workspace,
): boolean {
  const files = [
    { path: pythonPath, content: python },
    { path: jsonPath, content: json },
  ].filter(({ path, content }) => !holds(path, content, workspace));
  workspace.write(files);
  return files.length > 0;
}
