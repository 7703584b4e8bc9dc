// Does this Python belong to this graph? It does if some state of the editor gives exactly it. Where none does, what the
// Python does is compared with the graph, so that an editor which we have never seen is not taken for a hand edit.

import { hint } from "../platform/hint.ts";
import { isClassicStyle } from "../playbook/python-kind.ts";
import type { Playbook } from "../playbook/schema.ts";
import { normalisePython, type SealState, sealState } from "../playbook/seal.ts";
import { dialectsOf } from "../playbook/versions/dialect.ts";
import { isKnownSchema, NEWEST_SCHEMA, OLDEST_SCHEMA } from "../playbook/versions/releases.ts";
import { whyUnknown } from "./blockers.ts";
import { type Compiled, compile, type KeptFunction, type Section } from "./compile.ts";
import { type Difference, differencesBetween } from "./differences.ts";
import { compileLikeSaved } from "./editor-state.ts";
import type { KnowsBetter } from "./meaning/compare-functions.ts";
import { compareSection, type SectionComparison } from "./meaning/compare-sections.ts";
import { sourceMapOf } from "./source-map.ts";

export interface Drift {
  status: "clean" | "drift" | "unknown";
  reason: string;
  /** Why the status is `unknown`. With `style` and `block`, all that we can compare agrees. */
  doubt?: "style" | "block" | "schema" | "classic";
  /** Not worked out when clean. */
  seal?: SealState;
  /** Those that are more than style. A converted playbook has none, although every line would differ. */
  differences: Difference[];
  /** The graph's Python, in the saved key order, and with the saved text of each function that only differs in style. */
  compiled: Compiled;
}

const DRIFTED: Record<SealState, () => string> = {
  holds: () =>
    hint`the seal matches the Python, so either the graph was edited afterwards or soarctl misreads it; \`soarctl compile\` replaces what it can show was edited, and \`soarctl compile --force\` the rest`,
  broken: () =>
    hint`the Python was probably edited by hand; \`soarctl drift --adopt\` keeps the edits, and \`soarctl compile --force\` drops them`,
  absent: () =>
    hint`there is no seal to say which was edited; \`soarctl drift --adopt\` keeps the Python, and \`soarctl compile --force\` keeps the graph`,
};

/** Whether the playbook can be changed and compiled with nothing lost. */
export function isSafeToChange({ status, doubt }: Drift): boolean {
  return status === "clean" || doubt === "style" || doubt === "block";
}

export function findDrift(playbook: Playbook, python: string): Drift {
  const generated = compileLikeSaved(playbook, python);
  const clean: Drift = {
    status: "clean",
    reason: "the Python is what the graph gives",
    differences: [],
    compiled: generated,
  };
  const saved = normalisePython(python);
  const unknownSection = generated.sections.find(({ isUnknown }) => isUnknown);
  if (saved === normalisePython(generated.python) && !unknownSection) return clean;

  const seal = sealState(playbook, python);
  if (isClassicStyle(playbook, saved)) {
    const edited = seal === "broken" ? ", and its seal does not match" : "";
    const reason = `it was converted from the classic editor and keeps its classic Python${edited}; save it once in the editor`;
    return { ...clean, status: "unknown", doubt: "classic", reason, seal };
  }
  const inText = differencesBetween(generated.sections, saved);
  if (inText.length === 0 && isInOrder(generated, saved)) return clean;

  const { differences, kept } = byMeaning(inText, generated, seal === "holds");
  const found = {
    seal,
    differences,
    compiled: kept.size > 0 ? compile(playbook, { ...generated.state, kept }) : generated,
  };
  const unknown = (doubt: Drift["doubt"], reason: string): Drift => ({ ...found, status: "unknown", doubt, reason });
  if (differences.length > 0 && (isKnownSchema(playbook.coa.schema) || differences.some(hasOtherValue)))
    return { ...found, status: "drift", reason: DRIFTED[seal]() };
  if (differences.length > 0) {
    const known = `soarctl knows ${OLDEST_SCHEMA} to ${NEWEST_SCHEMA}`;
    return unknown(
      "schema",
      `the Python differs, but it may only be the style of schema ${playbook.coa.schema}; ${known}`,
    );
  }
  if (unknownSection)
    return unknown(
      "block",
      `block ${unknownSection.block?.data.functionName}: ${whyUnknown(unknownSection)}, so it is kept as it is`,
    );
  const doubt =
    seal === "holds"
      ? ""
      : hint`; no seal shows that an editor wrote it, so only \`soarctl compile --force\` rewrites or reseals it`;
  return unknown("style", `the Python does what the graph says, in a style that is new to soarctl${doubt}`);
}

function isInOrder(compiled: Compiled, python: string): boolean {
  return sourceMapOf(compiled, python).every(({ section }, at) => section.name === compiled.sections[at]?.name);
}

/** A newer editor may add or drop anything, but would hardly turn one value into another. */
function hasOtherValue({ causes = [] }: Difference): boolean {
  return causes.some(({ graph, python }) => graph !== undefined && python !== undefined);
}

function byMeaning(inText: Difference[], generated: Compiled, isSealed: boolean) {
  const differences: Difference[] = [];
  const kept = new Map<string, KeptFunction>();
  const compare = comparer(generated);
  for (const difference of inText) {
    const { kind, section, saved: text } = difference;
    const keep = ({ name, role, block, generated }: Section, knowsBetter?: KnowsBetter) =>
      kept.set(generated, { name, role, blockId: block?.id, text, isSealed, knowsBetter });
    // The helpers of a block that we cannot write may not exist.
    if (section?.isUnknown && kind === "missing" && section.role !== "block") continue;
    if (!section || kind !== "changed") {
      differences.push(difference);
    } else if (section.isUnknown) {
      keep(section);
    } else {
      const { mismatches, wording, addedComments, knowsBetter } = compare(section, text);
      // Under a good seal, a comment that we would not write is another editor's.
      const comments =
        isSealed || wording.length > 0 ? [] : addedComments.map((python) => ({ subject: "the comments", python }));
      const causes = [...mismatches, ...wording, ...comments];
      if (causes.length > 0) differences.push({ ...difference, causes, isWording: mismatches.length === 0 });
      else keep(section, knowsBetter);
    }
  }
  return { differences, kept };
}

/** In a strange style the dialect is only a guess, so a function is also held against the others that it could be in. */
function comparer({ playbook, state, sections }: Compiled): (section: Section, saved: string) => SectionComparison {
  const texts = new Set(sections.map(({ text }) => text));
  let others: Section[] | undefined;
  return (section, saved) => {
    const likeliest = compareSection(section, saved);
    if (likeliest.mismatches.length === 0) return likeliest;
    others ??= dialectsOf(playbook).flatMap((dialect) =>
      compile(playbook, { ...state, dialect }).sections.filter(({ text }) => !texts.has(text)),
    );
    const variants = new Map(others.filter(({ name }) => name === section.name).map((other) => [other.text, other]));
    return (
      [...variants.values()]
        .map((other) => compareSection(other, saved))
        .find(({ mismatches }) => mismatches.length === 0) ?? likeliest
    );
  };
}
