// What changed in the Python beyond what the change of the graph accounts for.
import { compile } from "../compile/compile.ts";
import { type Drift, findDrift } from "../compile/drift.ts";
import { hunksBetween } from "../platform/hunks.ts";
import { identifier } from "../playbook/blocks.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { normalisePython, sealState } from "../playbook/seal.ts";
import { applyChanges } from "./apply.ts";
import { type Change, statusOf, subjectOf } from "./change.ts";
import { type Functions, functionsOf, givesFunctions, isModernPython } from "./python-functions.ts";
import { isSame } from "./values.ts";
import { quoted } from "./wording.ts";

interface Saved {
  playbook: Playbook;
  python: string;
}

/** One side's Python, and whether its graph accounts for each function of it. */
interface Side {
  functions: Functions;
  drift: Drift;
  accountsFor(name: string): boolean;
}

const REORDERED = "the functions of the Python are in another order";

export function diffPython(before: Saved, after: Saved, graphChanges: Change[]): Change[] {
  const graphStatus = statusOf(graphChanges);
  const isRewritten = normalisePython(before.python) !== normalisePython(after.python);
  if (!isRewritten && graphStatus !== "behaviour") return [];
  const [old, now] = [functionsOf(before.python), functionsOf(after.python)];
  if (graphStatus === "behaviour" && isPlainSave(before, old, after, now, graphChanges)) return [];

  const [earlier, later] = [before, after].map(({ playbook, python }) => findDrift(playbook, python)) as [Drift, Drift];
  if (isRewritten && later.status === "clean" && earlier.status === "unknown" && earlier.differences.length === 0)
    return [pythonChange("", "the Python is now generated from the graph, and was not before")];
  if (graphStatus === "behaviour") {
    const sides = [sideOf(old, earlier), sideOf(now, later)] as const;
    return [...unaccounted(...sides), ...leftBehind(...sides)];
  }

  // The old graph must give the new Python to the byte, so a field that is wrongly taken for bookkeeping hides nothing.
  const changes = unaccounted(
    sideOf(old, earlier, earlier.compiled.python),
    sideOf(now, later, predicted(earlier, later, graphChanges)),
  );
  if (changes.length > 0 || graphStatus === "notes" || graphChanges.some(({ kind }) => kind === "renumbered"))
    return changes;
  // Two functions of one name may have changed places.
  if (isSame([...old], [...now])) return [pythonChange("", REORDERED)];
  return [{ kind: "key-order", impact: "layout", message: "the Python lists some parameters in another order" }];
}

/** A seal is easy to forge, so it never vouches for the new Python. For the old one it saves a compile. */
function isPlainSave(before: Saved, old: Functions, after: Saved, now: Functions, changes: Change[]): boolean {
  const edited = new Set(
    changes.flatMap(({ impact, block }) => (impact === "behaviour" && block ? identifier(block) : [])),
  );
  const differs = (name: string) => old.get(name) !== now.get(name);
  const isUnexplained = (name: string) => differs(name) && !edited.has(name);
  return (
    isModernPython(before.python) &&
    sealState(before.playbook, before.python) === "holds" &&
    givesFunctions(after.playbook, now, (name) => edited.has(name) || differs(name)) &&
    // The old graph may have been edited under its seal, and that edit compiled only now.
    (![...old.keys()].some((name) => now.has(name) && isUnexplained(name)) ||
      givesFunctions(before.playbook, old, isUnexplained))
  );
}

/** With no `expected` Python, a side that is free of drift accounts for everything. */
function sideOf(functions: Functions, drift: Drift, expected?: string): Side {
  const given =
    expected === undefined && drift.status === "clean" ? functions : functionsOf(expected ?? drift.compiled.python);
  return { functions, drift, accountsFor: (name) => functions.get(name) === given.get(name) };
}

function predicted(earlier: Drift, later: Drift, changes: Change[]): string {
  const known = changes.filter(({ kind, impact }) => kind === "renumbered" || impact === "notes");
  const { playbook, state } = earlier.compiled;
  const graph = known.length > 0 ? applyChanges(playbook, known) : playbook;
  return compile(graph, { dialect: state.dialect, keyOrder: later.compiled.state.keyOrder }).python;
}

function unaccounted(before: Side, after: Side): Change[] {
  const [old, now] = [before.functions, after.functions];
  const names = [...new Set([...now.keys(), ...old.keys()])].filter(
    (name) => old.get(name) !== now.get(name) && !(before.accountsFor(name) && after.accountsFor(name)),
  );
  const areClean = before.drift.status === "clean" && after.drift.status === "clean";
  // Adding a function also changes the blank lines above it, which is not worth a word.
  const rewritten = names.filter((name) => withoutSpacing(old.get(name)) !== withoutSpacing(now.get(name)));
  const isSpacing = areClean && rewritten.length === 0;

  const changes = (rewritten.length > 0 ? rewritten : names).map((name): Change => {
    const block = after.drift.compiled.sections.find((section) => section.name === name)?.block;
    const byHand = after.accountsFor(name)
      ? "now follows the graph, and did not before"
      : "was edited outside the graph";
    const cause = areClean ? `is ${isSpacing ? "spaced" : "written"} differently` : byHand;
    const hunks = hunksBetween(old.get(name) ?? "", now.get(name) ?? "", 1);
    return {
      ...pythonChange(name, `${placeName(name)} ${cause}`, block),
      ...(isSpacing && { impact: "notes" }),
      hunks,
    };
  });
  const isReordered = !areClean && !isSame(shared(old, now), shared(now, old));
  return isReordered ? [...changes, pythonChange("", REORDERED)] : changes;
}

/** A graph that was edited and not compiled would otherwise look like a change of what runs. */
function leftBehind(before: Side, after: Side): Change[] {
  const known = new Set(before.drift.differences.map(({ name }) => name));
  const isStale = (name: string) => !known.has(name) && before.functions.get(name) === after.functions.get(name);
  return (after.drift.status === "drift" ? after.drift.differences : [])
    .filter(({ kind, name }) => kind !== "moved" && isStale(name))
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

function withoutSpacing(code = ""): string {
  return code
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n")
    .trimEnd();
}

function shared(functions: Functions, others: Functions): string[] {
  return [...functions.keys()].filter((name) => others.has(name));
}
