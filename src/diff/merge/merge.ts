// The three-way merge of pairs: the graphs first, then the Python that goes with the result.

import { compile, type EditorState, type KeptFunction } from "../../compile/compile.ts";
import { type Drift, findDrift, isSafeToChange } from "../../compile/drift.ts";
import { compileLikeSaved } from "../../compile/editor-state.ts";
import { notesOnStyle } from "../../compile/kept.ts";
import { type PairText, sealedPair, whyNotWritable } from "../../compile/pair.ts";
import { hint } from "../../platform/hint.ts";
import { soarJson } from "../../playbook/json.ts";
import type { Playbook } from "../../playbook/schema.ts";
import { normalisePython } from "../../playbook/seal.ts";
import { type Dialect, dialectOf } from "../../playbook/versions/dialect.ts";
import { diffVersions } from "../diff.ts";
import { setAt } from "../values.ts";
import { type Choices, type Conflict, ConflictResolver, eachOf, SIDES, type Side, type Three } from "./conflict.ts";
import { type MergedGraph, mergeGraphs } from "./graphs.ts";
import { mergeKeyOrder } from "./key-order.ts";
import { undisputed } from "./sequences.ts";

export interface MergeSide {
  playbook: Playbook;
  json: string;
  python?: string;
}

export interface Merged {
  /** It loads even when conflicts remain. */
  text: PairText;
  conflicts: Conflict[];
  settled: Conflict[];
  remarks: string[];
  /** Those of the remarks that concern the Python. */
  onPython: string[];
}

export function mergePairs(sides: Three<MergeSide>, choices: Choices): Merged {
  const resolver = new ConflictResolver(choices);
  const merged = mergeGraphs(
    eachOf(sides, ({ playbook }) => playbook),
    resolver,
  );
  const onPython: string[] = [];
  const text = withPython(merged, sides, resolver, onPython);
  const remarks = [...merged.remarks, ...onPython];
  return { text, conflicts: resolver.open, settled: resolver.settled, remarks, onPython };
}

function withPython(
  merged: MergedGraph,
  sides: Three<MergeSide>,
  resolver: ConflictResolver,
  remarks: string[],
): PairText {
  const drifts = eachOf(sides, ({ playbook, python }) =>
    python === undefined ? undefined : findDrift(playbook, python),
  );
  const compiled = compile(merged.playbook, mergedState(merged, sides, drifts, resolver));
  const refusal = whyNotWritable(compiled);
  const drifted = SIDES.filter((side) => drifts[side] && !isSafeToChange(drifts[side]));
  const recompiled = () => {
    remarks.push(...notesOnStyle(compiled));
    return sealedPair(compiled, sides.ours.json);
  };
  if (drifted.length === 0 && !refusal) return recompiled();

  const kept = (side: Side): PairText => {
    const { playbook, python = compiled.python } = sides[side];
    // The seal stays that side's: a fresh one would vouch for Python that the compiler did not write.
    setAt(merged.playbook, ["coa", "data", "hash"], playbook.coa.data.hash);
    remarks.push(hint`the Python is that of ${side}, and was not compiled; run \`soarctl drift\` on the result`);
    return { json: soarJson(merged.playbook, sides.ours.json), python };
  };
  const only = onlyAuthor(sides);
  if (only) return drifted.includes(only) || refusal ? kept(only) : recompiled();

  const cause = refusal ?? `the Python of ${drifted.join(" and ")} is not what the graph gives`;
  const message = hint`both sides changed behaviour, and it cannot be compiled: ${cause}. \`soarctl drift --adopt\` moves a hand edit into the graph, where it merges`;
  const winner = resolver.decide(undefined, ["python"], message, drifted[0]);
  return drifted.includes(winner) || refusal ? kept(winner) : recompiled();
}

/** The side whose Python can stand for both, because the other changed no behaviour or changed it alike. */
function onlyAuthor(sides: Three<MergeSide>): Side | undefined {
  const differ = (a: MergeSide, b: MergeSide) => diffVersions(a, b).status === "behaviour";
  const authors = SIDES.filter((side) => differ(sides.base, sides[side]));
  if (authors.length === 2) return differ(sides.ours, sides.theirs) ? undefined : "ours";
  return authors[0] ?? undisputed(eachOf(sides, ({ python = "" }) => normalisePython(python))) ?? "ours";
}

/** Each block keeps the key order, and the whole keeps each habit of the editor, of the side that changed it. */
function mergedState(
  { playbook, identities }: MergedGraph,
  sides: Three<MergeSide>,
  drifts: Three<Drift | undefined>,
  resolver: ConflictResolver,
): EditorState {
  const states = eachOf(
    sides,
    (side, version) => (drifts[version]?.compiled ?? compileLikeSaved(side.playbook, undefined)).state,
  );
  const pick = <Value>(values: Three<Value>) => values[undisputed(values) ?? "ours"];

  const orders = eachOf(states, ({ keyOrder }, version) => {
    return new Map([...keyOrder].map(([id, keys]) => [identities[version].get(id)?.id, keys]));
  });
  const keyOrder = new Map(
    Object.values(playbook.coa.data.nodes).map((block) => {
      const keys = eachOf(orders, (order) => order.get(block.id));
      return [block.id, mergeKeyOrder(block, keys, resolver)];
    }),
  );

  // Each function keeps the style of the side that changed it.
  const styles = eachOf(states, ({ kept = new Map() }, version) => {
    const idOf = (id = "") => identities[version].get(id)?.id;
    return new Map<string, KeptFunction>([...kept].map(([key, one]) => [key, { ...one, blockId: idOf(one.blockId) }]));
  });
  const kept = new Map([...styles.theirs, ...styles.ours]);
  for (const [key, theirs] of styles.theirs)
    if (styles.ours.get(key)?.text === styles.base.get(key)?.text) kept.set(key, theirs);

  const [onlyWriter, otherWriter] = SIDES.filter((side) => sides[side].playbook.coa.schema === playbook.coa.schema);
  if (onlyWriter && !otherWriter) return { keyOrder, kept, dialect: states[onlyWriter].dialect };
  const dialect = dialectOf(playbook);
  for (const habit of Object.keys(dialect) as (keyof Dialect)[])
    dialect[habit] = pick(eachOf(states, (state) => state.dialect[habit]));
  return { keyOrder, kept, dialect };
}
