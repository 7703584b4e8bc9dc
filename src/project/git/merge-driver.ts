// Git merges one file at a time, the .py first, and tells neither about the other. So the .py looks for its graphs in
// the history, and its outcome is left in git's folder for the .json, whose merge passes only if that Python belongs to
// the merged graph. A wrong graph from the history can therefore stop a merge, but not spoil one.

import { hash } from "node:crypto";
import { rmSync, statSync } from "node:fs";
import { compile } from "../../compile/compile.ts";
import { findDrift } from "../../compile/drift.ts";
import { sealedPair, whyNotWritable } from "../../compile/pair.ts";
import { ConflictResolver, eachOf, SIDES, type Three } from "../../diff/merge/conflict.ts";
import { type MergedPython, mergeFunctions } from "../../diff/merge/functions.ts";
import { mergeGraphs } from "../../diff/merge/graphs.ts";
import { type Merged, type MergeSide, mergePairs } from "../../diff/merge/merge.ts";
import { InputError } from "../../platform/errors.ts";
import { readBytes } from "../../platform/files.ts";
import { askGit, commitOf, gitPath } from "../../platform/git.ts";
import { decodeText } from "../../platform/text.ts";
import { soarJson } from "../../playbook/json.ts";
import { parseDocument } from "../../playbook/parse.ts";
import { isModernPython } from "../../playbook/python-kind.ts";
import type { Playbook } from "../../playbook/schema.ts";
import type { SourceContext } from "../../sources/context.ts";
import type { LoadedPlaybook } from "../../sources/load.ts";
import { otherHalfOfCopy } from "../../sources/other-half.ts";
import { withoutExtension } from "../../sources/pair.ts";
import { mergeFunctionHalf } from "../functions/merge-half.ts";
import { saveFiles } from "../write.ts";

/** The two halves are merged moments apart. An older hand-over is from a merge in which git needed no help with the .json. */
const HANDOVER_MILLISECONDS = 30_000;

/** Leaves the result in `files.ours`, and says whether it is free of conflicts. */
export function mergeFile(files: Three<string>, path: string, markerSize: number, context: SourceContext): boolean {
  const { workspace, remark } = context;
  const handover = () => {
    const key = hash("sha1", `${commitOf(workspace.root, "HEAD")} ${withoutExtension(path)}`);
    return gitPath(workspace.root, `soarctl/merged-${key}`);
  };
  const finish = (content: string, problems: string[]) => {
    saveFiles([{ path: files.ours, content }], workspace);
    for (const problem of problems) remark(`${path}: ${problem}`);
    if (problems.length > 0) remark(`${path}: run \`soarctl merge --resolve\` to merge the pair as a whole.`);
    return problems.length === 0;
  };

  const otherHalf = (version: keyof Three<string>) =>
    decodeText(otherHalfOfCopy(workspace.root, files[version], path) ?? Buffer.alloc(0), path);
  const texts = unlessUnreadable(() => eachOf(files, (file) => decodeText(workspace.read(file), path)));
  if (texts && /\.py$/i.test(path) && Object.values(texts).every(isModernPython)) {
    const byFunction = mergeFunctions(texts);
    const rebuilt = unlessUnreadable(() => rebuiltPython(byFunction, withGraphs(texts, otherHalf, path)));
    for (const text of rebuilt?.onPython ?? []) remark(`${path}: ${text}`);
    const { python, conflicts } = rebuilt ? { python: rebuilt.text.python, conflicts: [] } : byFunction;
    workspace.write([{ path: handover(), content: conflicts.length > 0 ? "" : python }]);
    return finish(
      python,
      conflicts.map((name) => `both sides changed ${name}`),
    );
  }
  const ofFunction = texts && unlessUnreadable(() => mergeFunctionHalf(path, texts, otherHalf));
  if (ofFunction !== undefined) return finish(ofFunction, []);
  const playbooks =
    texts && /\.json$/i.test(path) && unlessUnreadable(() => eachOf(texts, (text) => graphIn(text, path)));
  if (!playbooks) return mergeAsText(files, markerSize, workspace.root);
  const merged = mergeJson(playbooks, texts.ours, takeHandover(handover()), (text) => remark(`${path}: ${text}`));
  // Two sides within the limits can add up to more. Git then keeps ours, as a conflict.
  parseDocument(merged[0], `${path} (merged)`);
  return finish(...merged);
}

function withGraphs(
  pythons: Three<string>,
  jsonOf: (version: keyof Three<string>) => string,
  path: string,
): Three<MergeSide> {
  return eachOf(pythons, (python, version) => {
    const json = jsonOf(version);
    return { json, playbook: graphIn(json, path), python };
  });
}

/** The merge of the whole pairs, where that settles what a merge by function does not. That one keeps more of people's text. */
function rebuiltPython(byFunction: MergedPython, sides: Three<MergeSide>): Merged | undefined {
  const whole = mergePairs(sides, new Map());
  const belongs = (python: string) => findDrift(graphIn(whole.text.json, "The merge"), python).status === "clean";
  if (whole.conflicts.length > 0 || (byFunction.conflicts.length === 0 && belongs(byFunction.python))) return undefined;
  return belongs(whole.text.python) ? whole : undefined;
}

/** All that `mergeFile` may have left in one half of a pair. */
export function resultsOfDriver(sides: Three<LoadedPlaybook>, half: "json" | "python"): string[] {
  const pythons = eachOf(sides, ({ python }) => python ?? "");
  const merged = Object.values(pythons).every(isModernPython)
    ? [mergeFunctions(pythons).python, mergePairs(sides, new Map()).text.python]
    : [];
  if (half === "python") return merged;
  const playbooks = () => eachOf(sides, ({ json, jsonPath }) => graphIn(json, jsonPath));
  return [undefined, "", ...merged].map((python) => mergeJson(playbooks(), sides.ours.json, python, () => {})[0]);
}

function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function graphIn(text: string, path: string): Playbook {
  const parsed = parseDocument(text, path);
  if (parsed.kind !== "playbook") throw new InputError(`${path}: has no graph.`);
  return parsed.playbook;
}

/** The merged Python; empty if it had conflicts, and undefined if git took one side's. */
function takeHandover(file: string): string | undefined {
  const written = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const python = Date.now() - written < HANDOVER_MILLISECONDS ? readBytes(file).toString() : undefined;
  rmSync(file, { force: true });
  return python;
}

function mergeJson(
  playbooks: Three<Playbook>,
  original: string,
  python: string | undefined,
  remark: SourceContext["remark"],
): [json: string, problems: string[]] {
  const resolver = new ConflictResolver(new Map());
  const { playbook, remarks } = mergeGraphs(playbooks, resolver);
  for (const text of remarks) remark(text);
  const problems = resolver.open.map(({ message }) => message);
  if (python === undefined) {
    // The seal goes with the Python that git took, which is that of the side whose code the merge kept.
    const code = compile(playbook).python;
    const [author, other] = SIDES.filter((side) => compile(playbooks[side]).python === code);
    if (author && !other) playbook.coa.data.hash = playbooks[author].coa.data.hash;
    return [soarJson(playbook, original), problems];
  }
  const drift = python === "" ? undefined : findDrift(playbook, python);
  if (drift?.status === "clean" && !whyNotWritable(drift.compiled))
    return [sealedPair(drift.compiled, original).json, problems];
  return [
    soarJson(playbook, original),
    problems.length > 0 ? problems : ["the graphs merged, but the Python must be rebuilt to match"],
  ];
}

function mergeAsText({ base, ours, theirs }: Three<string>, markerSize: number, folder: string): boolean {
  // `git merge` names the other branch in a variable. Other commands do not.
  const branch = Object.entries(process.env).find(([name]) => name.startsWith("GITHEAD_"))?.[1] ?? "theirs";
  const labels = ["HEAD", "base", branch].flatMap((label) => ["-L", label]);
  return (
    askGit(folder, ["merge-file", `--marker-size=${markerSize}`, ...labels, "--", ours, base, theirs]) !== undefined
  );
}
