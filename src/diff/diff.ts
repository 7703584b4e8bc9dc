// The diff of two versions of a pair, and the verdict on whether only its layout changed.
import { hunksBetween } from "../platform/hunks.ts";
import type { JsonObject } from "../platform/json.ts";
import type { Playbook } from "../playbook/schema.ts";
import { normalisePython } from "../playbook/seal.ts";
import { type Change, type DiffStatus, statusOf } from "./change.ts";
import { diffDocuments } from "./documents.ts";
import { ignoredChanges, reorderedCalls } from "./effects.ts";
import { diffGraphs } from "./graph-diff.ts";
import { diffPython } from "./python-diff.ts";
import { quoted, subjectName } from "./wording.ts";

/** A playbook has a graph, and a custom function or classic playbook a document. Either half may be missing. */
export interface Version {
  playbook?: Playbook;
  document?: JsonObject;
  python?: string;
}

export interface Diff {
  status: DiffStatus;
  changes: Change[];
}

export interface LayoutResult {
  status: "pass" | "fail";
  reasons: string[];
}

/** Undefined stands for a version that does not exist. Noise is left out. */
export function diffVersions(before: Version | undefined, after: Version | undefined): Diff {
  if (!before || !after) return { status: before ? "removed" : after ? "added" : "same", changes: [] };
  const graphChanges = before.playbook && after.playbook && diffGraphs(before.playbook, after.playbook);
  const changes = [
    ...(graphChanges ?? jsonChanges(before, after)).filter(({ impact }) => impact !== "noise"),
    ...(graphChanges && isWhole(before) && isWhole(after)
      ? diffPython(before, after, graphChanges)
      : pythonText(before, after)),
  ];
  const reordered = isWhole(before) && isWhole(after) ? reorderedCalls(before, after) : [];
  const isRedrawn = graphChanges && statusOf(graphChanges) === "behaviour";
  const all = [
    ...changes.filter(({ kind }) => kind !== "key-order" || reordered.length === 0),
    ...reordered,
    ...(isRedrawn && after.playbook ? ignoredChanges(before.playbook, after.playbook) : []),
  ];
  return { status: statusOf(all), changes: all };
}

/** SOAR knows a playbook by its file's name, and so do its callers. */
export function fileRenamed(before: string, after: string): Change {
  return { kind: "renamed", impact: "behaviour", message: `renamed from ${quoted(before)}`, before, after };
}

/** Fails closed: only positions, noise and key order pass, and not even what the editor merely remembers. */
export function layoutResult({ status, changes }: Diff): LayoutResult {
  const reasons =
    status === "added" || status === "removed"
      ? [`it was ${status}`]
      : changes
          .filter(({ impact }) => impact !== "layout")
          .map((change) => `${subjectName(change)}: ${change.message}`);
  return { status: reasons.length > 0 ? "fail" : "pass", reasons };
}

function isWhole(version: Version): version is Version & { playbook: Playbook; python: string } {
  return version.playbook !== undefined && version.python !== undefined;
}

function jsonChanges(before: Version, after: Version): Change[] {
  if (before.document && after.document) return diffDocuments(before.document, after.document);
  const formOf = ({ playbook, document }: Version) =>
    playbook ? "a playbook's graph" : !document ? "missing" : document.coa ? "a classic playbook" : "a custom function";
  const [old, now] = [formOf(before), formOf(after)];
  return old === now ? [] : [{ kind: "text", impact: "behaviour", message: `the .json was ${old}, and is now ${now}` }];
}

function pythonText({ python: before }: Version, { python: after }: Version): Change[] {
  const change = { kind: "python", function: "", impact: "behaviour" } as const;
  if (before === undefined || after === undefined)
    return before === after ? [] : [{ ...change, message: `the .py was ${after === undefined ? "removed" : "added"}` }];
  const [old, now] = [normalisePython(before), normalisePython(after)];
  return old === now ? [] : [{ ...change, message: "the Python changed", hunks: hunksBetween(old, now) }];
}
