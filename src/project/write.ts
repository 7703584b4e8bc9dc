// The one way that playbooks, and the files made from them, are written.
import type { PairText } from "../compile/pair.ts";
import { InputError } from "../platform/errors.ts";
import type { FileContent } from "../platform/files.ts";
import { assertFits } from "../platform/limits.ts";
import { folded, IGNORES_CASE } from "../platform/paths.ts";
import type { FileChange } from "../platform/transaction.ts";
import type { Workspace } from "../platform/workspace.ts";
import { assertWhole, parseDocument } from "../playbook/parse.ts";
import type { Pair } from "../sources/pair.ts";

export interface PairPaths {
  jsonPath: string;
  pythonPath: string;
}

export function pathsOf(stem: string): PairPaths {
  return { jsonPath: `${stem}.json`, pythonPath: `${stem}.py` };
}

/** Whether a file exists with other content than this. */
export function holdsOther(path: string, content: string | Uint8Array, workspace: Workspace): boolean {
  return workspace.exists(path) && !holds(path, content, workspace);
}

/** The CRLF that git gives text on Windows makes no difference. */
function holds(path: string, content: string | Uint8Array, workspace: Workspace): boolean {
  if (!workspace.exists(path)) return false;
  const bytes = workspace.read(path);
  const isCheckedOut = () => typeof content === "string" && bytes.equals(Buffer.from(content.replaceAll("\n", "\r\n")));
  return bytes.equals(Buffer.from(content)) || (bytes.includes("\r\n") && isCheckedOut());
}

export type WriteOptions = { paths: string[]; out: string; force?: boolean };

/** The result of an operation that turns each playbook into a file. */
export type Written = { status: "written" | "unchanged"; file: string } | { status: "refused"; reason: string };

export function pairHoldsOther({ jsonPath, pythonPath }: PairPaths, text: PairText, workspace: Workspace): boolean {
  return holdsOther(pythonPath, text.python, workspace) || holdsOther(jsonPath, text.json, workspace);
}

export interface PairOptions {
  /** The graph is one that was just read, so the slow check that it can be read is spared. */
  isGraphAsRead?: boolean;
  /** The time to give the `.json`. */
  modified?: number;
}

/** Refuses a pair that soarctl could not open again. */
export function assertReadable(target: PairPaths, { json, python }: PairText, options: PairOptions = {}): void {
  assertFits(target.jsonPath, json);
  assertFits(target.pythonPath, python);
  try {
    assertWhole(python, target.pythonPath);
    if (!options.isGraphAsRead) parseDocument(json, target.jsonPath);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // A reader's last sentence is advice for a file that exists.
    const cause = error.message.replace(/\. [^.]*\.$/, ".");
    throw new InputError(`Nothing was written, since the result could not be read back: ${cause}`);
  }
}

/** For `saveFiles`, when several pairs change together. */
export function filesOf(target: PairPaths, text: PairText, options: PairOptions = {}): FileContent[] {
  assertReadable(target, text, options);
  return [
    { path: target.pythonPath, content: text.python },
    { path: target.jsonPath, content: text.json, modified: options.modified },
  ];
}

/** Makes the changes in one transaction, and says whether any file differed. */
export function saveFiles(changes: FileChange[], workspace: Workspace): boolean {
  const differs = changes.some(({ path, content }) =>
    content === null ? workspace.exists(path) : !holds(path, content, workspace),
  );
  workspace.write(differs ? changes : []);
  return differs;
}

/** A target that was loaded without its Python must still have none. */
export function savePair(
  target: PairPaths & { pair?: Pair },
  text: PairText,
  workspace: Workspace,
  options?: PairOptions,
): boolean {
  if (target.pair && !target.pair.python) workspace.noteAbsent(target.pythonPath);
  return saveFiles(filesOf(target, text, options), workspace);
}

/** Tells when two inputs of one run would be written to the same place. */
export type OutputClaims = (path: string, claimant: string) => string | undefined;

export function outputClaims(): OutputClaims {
  const claimants = new Map<string, string>();
  return (path, claimant) => {
    const file = IGNORES_CASE ? folded(path) : path;
    const earlier = claimants.get(file);
    claimants.set(file, earlier ?? claimant);
    if (earlier === claimant) return undefined;
    return earlier && `${earlier} is also written to ${path}; write them to separate folders`;
  };
}
