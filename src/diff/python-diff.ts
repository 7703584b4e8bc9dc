// What changed in the Python beyond what the change of the graph accounts for.
import { compile } from "../compile/compile.ts";
import { type Drift, findDrift } from "../compile/drift.ts";
import { splitSaved } from "../compile/saved-sections.ts";
import { hunksBetween } from "../platform/hunks.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { normalisePython, sealState } from "../playbook/seal.ts";
import { applyChanges } from "./apply.ts";
import { type Change, statusOf, subjectOf } from "./change.ts";
import { isSame } from "./values.ts";
import { quoted } from "./wording.ts";

export interface Saved {
  playbook: Playbook;
  python: string;
}

/** Each top-level function by name, with the code below it. The header's name is empty. */
export function functionsOf(python: string): Map<string, string> {
  const functions = new Map<string, string>();
  for (const { name, text } of splitSaved(normalisePython(python), () => true))
    functions.set(name, (functions.get(name) ?? "") + text);
  return functions;
}

export function diffPython(before: Saved, after: Saved, graphChanges: Change[]): Change[] {
  const graphStatus = statusOf(graphChanges);
  if (normalisePython(before.python) === normalisePython(after.python))
    return graphStatus === "behaviour" ? leftBehind(before, after) : [];
  const later = findDrift(after.playbook, after.python);
  // A seal is easy to forge, so it never vouches for the new Python. For the old one it saves a compile.
  const isAccountedFor = graphStatus === "behaviour" && later.status === "clean";
  if (isAccountedFor && isModernPython(before.python) && sealState(before.playbook, before.python) === "holds")
    return [];

  const earlier = findDrift(before.playbook, before.python);
  if (later.status === "clean" && earlier.status === "unknown" && earlier.differences.length === 0)
    return [pythonChange("", "the Python is now generated from the graph, and was not before")];

  const [old, now] = [functionsOf(before.python), functionsOf(after.python)];
  const isStrict = graphStatus !== "behaviour";
  const followedBefore = isStrict ? equals(old, earlier.compiled.python) : follows(old, earlier);
  // With no change of behaviour, the old graph must give the new Python, whatever was taken for bookkeeping.
  const followsNow = isStrict ? equals(now, predicted(earlier, later, graphChanges)) : follows(now, later);
  const changed = [...new Set([...now.keys(), ...old.keys()])].filter((name) => old.get(name) !== now.get(name));
  const unaccounted = changed.filter((name) => !followedBefore(name) || !followsNow(name));
  const rewritten = unaccounted.filter((name) => withoutSpacing(old.get(name)) !== withoutSpacing(now.get(name)));
  const areClean = earlier.status === "clean" && later.status === "clean";

  const changes = (rewritten.length > 0 ? rewritten : unaccounted).map((name): Change => {
    const block = later.compiled.sections.find((section) => section.name === name)?.block;
    const cause = areClean
      ? "is written differently"
      : followsNow(name)
        ? "lost a hand edit"
        : "was edited outside the graph";
    const what = placeName(name);
    return {
      ...pythonChange(name, `${what} ${cause}`, block),
      ...(rewritten.length === 0 && areClean && { impact: "notes", message: `${what} is spaced differently` }),
      hunks: hunksBetween(old.get(name) ?? "", now.get(name) ?? "", 1),
    };
  });
  if (changes.length > 0) return changes;
  if (!areClean && !isSame(shared(old, now), shared(now, old)))
    return [pythonChange("", "the functions of the Python are in another order")];
  const isKeyOrder =
    (graphStatus === "same" || graphStatus === "layout") && !graphChanges.some(({ kind }) => kind === "renumbered");
  if (!isKeyOrder) return [];
  if (changed.length === 0) return [pythonChange("", "the functions of the Python are in another order")];
  return [{ kind: "key-order", impact: "layout", message: "the Python lists some parameters in another order" }];
}

/** A graph that was edited and not compiled would otherwise look like a change of what runs. */
function leftBehind(before: Saved, after: Saved): Change[] {
  const { status, differences } = findDrift(after.playbook, after.python);
  if (status !== "drift") return [];
  const known = new Set(findDrift(before.playbook, before.python).differences.map(({ name }) => name));
  return differences
    .filter(({ name }) => !known.has(name))
    .map(({ name, section }) =>
      pythonChange(name, `${placeName(name)} did not follow, so the old code still runs`, section?.block),
    );
}

function placeName(name: string): string {
  return name ? `the Python of ${quoted(name)}` : "the top of the Python";
}

function pythonChange(name: string, message: string, block?: Block): Change {
  return { kind: "python", ...(block && subjectOf(block)), function: name, impact: "behaviour", message };
}

/** Classic Python, which a converted playbook keeps under a good seal, has one blank line above its imports. */
export function isModernPython(python: string): boolean {
  return /^"""\r?\n\r?\n\r?\nimport phantom\.rules/m.test(python);
}

function predicted(earlier: Drift, later: Drift, changes: Change[]): string {
  const known = changes.filter(({ kind, impact }) => kind === "renumbered" || impact === "notes");
  const { playbook, state } = earlier.compiled;
  const graph = known.length > 0 ? applyChanges(playbook, known) : playbook;
  return compile(graph, { dialect: state.dialect, keyOrder: later.compiled.state.keyOrder }).python;
}

function follows(functions: Map<string, string>, { status, compiled }: Drift): (name: string) => boolean {
  return status === "clean" ? () => true : equals(functions, compiled.python);
}

function equals(functions: Map<string, string>, python: string): (name: string) => boolean {
  const expected = functionsOf(python);
  return (name) => functions.get(name) === expected.get(name);
}

function withoutSpacing(code = ""): string {
  return code
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n")
    .trimEnd();
}

function shared(functions: Map<string, string>, others: Map<string, string>): string[] {
  return [...functions.keys()].filter((name) => others.has(name));
}
