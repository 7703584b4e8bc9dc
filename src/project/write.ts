// The one way that playbooks, and the files made from them, are written.
import { existsSync } from "node:fs";
import type { PairText } from "../compile/pair.ts";
import { type FileContent, readBytes } from "../platform/files.ts";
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

function holds(path: string, content: string | Uint8Array, workspace: Workspace): boolean {
  const absolute = workspace.locate(path);
  return existsSync(absolute) && readBytes(absolute).equals(Buffer.from(content));
}

export type WriteOptions = { paths: string[]; out: string; force?: boolean };

/** The result of an operation that turns each playbook into a file. */
export type Written = { status: "written" | "unchanged"; file: string } | { status: "refused"; reason: string };

export function pairHoldsOther(target: PairPaths, text: PairText, workspace: Workspace): boolean {
  return filesOf(target, text).some(({ path, content }) => holdsOther(path, content, workspace));
}

export function filesOf({ jsonPath, pythonPath }: PairPaths, { json, python }: PairText): FileContent[] {
  return [
    { path: pythonPath, content: python },
    { path: jsonPath, content: json },
  ];
}

/** Writes the files that differ from what is there, all or none, and says whether any did. */
export function saveFiles(files: FileContent[], workspace: Workspace): boolean {
  const changed = files.filter(({ path, content }) => !holds(path, content, workspace));
  workspace.write(changed);
  return changed.length > 0;
}

export function savePair(target: PairPaths, text: PairText, workspace: Workspace): boolean {
  return saveFiles(filesOf(target, text), workspace);
}

/** Tells when two inputs of one run would be written to the same place. */
export type OutputClaims = (path: string, claimant: string) => string | undefined;

export function outputClaims(): OutputClaims {
  const claimants = new Map<string, string>();
  return (path, claimant) => {
    const earlier = claimants.get(path);
    claimants.set(path, earlier ?? claimant);
    return earlier && `${earlier} is also written to ${path}; write them to separate folders`;
  };
}
