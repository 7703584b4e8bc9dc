// What changed in the Python beyond what the change of the graph accounts for.
import { compile } from "../compile/compile.ts";
import { type Drift, findDrift } from "../compile/drift.ts";
import { hunksBetween } from "../platform/hunks.ts";
import { identifier } from "../playbook/blocks.ts";
import { isModernPython } from "../playbook/python-kind.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { normalisePython, sealState } from "../playbook/seal.ts";
import { applyChanges } from "./apply.ts";
import { type Change, statusOf, subjectOf } from "./change.ts";
import { type Functions, functionsOf, givesFunctions } from "./python-functions.ts";
import { isSame } from "./values.ts";
import { quoted } from "./wording.ts";

interface Saved {
  playbook: Playbook;
  python: string;
}

/** One version's Python, beside what its graph says that the Python should be. */
interface Side {
  saved: Functions;
  expected: Functions;
  drift: Drift;
}

const REORDERED = "the functions of the Python are in another order";

export function diffPython(before: Saved, after: Saved, graphChanges: Change[]): Change[] {
  const changesBehaviour = statusOf(graphChanges) === "behaviour";
  const isRewritten = normalisePython(before.python) !== normalisePython(after.python);
  if (changesBehaviour ? isOrdinarySave(before, after, graphChanges) : !isRewritten) return [];

  const [old, now] = [sideOf(before), sideOf(after)];
  if (isRewritten && now.drift.status === "clean" && old.drift.doubt === "classic")
    return [pythonChange("", "the Python is now generated from the graph, and was not before")];
  if (changesBehaviour) return [...editedFunctions(old, now), ...staleFunctions(old, now)];
  return underTheSameBehaviour(old, now, graphChanges);
}

function sideOf({ playbook, python }: Saved): Side {
  const [saved, drift] = [functionsOf(python), findDrift(playbook, python)];
  return { saved, drift, expected: drift.status === "clean" ? saved : functionsOf(drift.compiled.python) };
}

/**
 * A shortcut for the usual case, which compiles only the blocks in doubt: the editor wrote both versions.
 * A seal is easy to forge, so it never vouches for the new Python. For the old one it saves a compile.
 */
function isOrdinarySave(before: Saved, after: Saved, graphChanges: Change[]): boolean {
  if (!isModernPython(before.python) || sealState(before.playbook, before.python) !== "holds") return false;
  const [old, now] = [functionsOf(before.python), functionsOf(after.python)];
  const edited = new Set(
    graphChanges.flatMap(({ impact, block }) => (impact === "behaviour" && block ? identifier(block) : [])),
  );
  const differs = (name: string) => old.get(name) !== now.get(name);
  if (!givesFunctions(after.playbook, now, (name) => edited.has(name) || differs(name))) return false;

  // The old graph may have been edited under its seal, and that edit compiled only now.
  const isUnexplained = (name: string) => differs(name) && !edited.has(name);
  const needsProof = [...old.keys()].some((name) => now.has(name) && isUnexplained(name));
  return !needsProof || givesFunctions(before.playbook, old, isUnexplained);
}

/**
 * The graph says that nothing changed but layout and notes, yet the Python differs. The old graph must then give the new
 * Python to the byte, so that a field which is wrongly taken for bookkeeping hides nothing.
 */
function underTheSameBehaviour(old: Side, now: Side, graphChanges: Change[]): Change[] {
  const visible = graphChanges.filter(({ kind, impact }) => kind === "renumbered" || impact === "notes");
  const { playbook, python, state } = old.drift.compiled;
  const predicted = compile(visible.length > 0 ? applyChanges(playbook, visible) : playbook, {
    ...state,
    keyOrder: now.drift.compiled.state.keyOrder,
  });
  const edits = editedFunctions(
    { ...old, expected: functionsOf(python) },
    { ...now, expected: functionsOf(predicted.python) },
  );
  if (edits.length > 0 || visible.length > 0) return edits;
  // Two functions of one name may have changed places.
  if (isSame([...old.saved], [...now.saved])) return [pythonChange("", REORDERED)];
  return [{ kind: "key-order", impact: "layout", message: "the Python lists some parameters in another order" }];
}

/** The functions that changed, and that on one side or both are not what the graph gives. */
function editedFunctions(old: Side, now: Side): Change[] {
  const followsGraph = ({ saved, expected }: Side, name: string) => saved.get(name) === expected.get(name);
  const changed = [...new Set([...now.saved.keys(), ...old.saved.keys()])].filter(
    (name) => old.saved.get(name) !== now.saved.get(name) && !(followsGraph(old, name) && followsGraph(now, name)),
  );
  // Adding a function also changes the blank lines above it, which is not worth a word.
  const reworded = changed.filter(
    (name) => withoutSpacing(old.saved.get(name)) !== withoutSpacing(now.saved.get(name)),
  );
  const areClean = [old, now].every(({ drift }) => drift.status === "clean");
  const isOnlySpacing = areClean && reworded.length === 0;

  const causeOf = (name: string) => {
    if (areClean) return isOnlySpacing ? "is spaced differently" : "is written differently";
    return followsGraph(now, name) ? "now follows the graph, and did not before" : "was edited outside the graph";
  };
  const changes = (reworded.length > 0 ? reworded : changed).map((name): Change => {
    const block = now.drift.compiled.sections.find((section) => section.name === name)?.block;
    return {
      ...pythonChange(name, `${placeName(name)} ${causeOf(name)}`, block),
      impact: isOnlySpacing ? "notes" : "behaviour",
      hunks: hunksBetween(old.saved.get(name) ?? "", now.saved.get(name) ?? "", 1),
    };
  });
  const isReordered = !areClean && !isSame(alsoIn(old.saved, now.saved), alsoIn(now.saved, old.saved));
  return isReordered ? [...changes, pythonChange("", REORDERED)] : changes;
}

/** A graph that was edited and not compiled would otherwise look like a change of what runs. */
function staleFunctions(old: Side, now: Side): Change[] {
  const known = new Set(old.drift.differences.map(({ name }) => name));
  const isStale = (name: string) => !known.has(name) && old.saved.get(name) === now.saved.get(name);
  return (now.drift.status === "drift" ? now.drift.differences : [])
    .filter(({ name }) => isStale(name))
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

function alsoIn(functions: Functions, others: Functions): string[] {
  return [...functions.keys()].filter((name) => others.has(name));
}
