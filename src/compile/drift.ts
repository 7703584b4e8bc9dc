// Does this Python belong to this graph? It does if some state of the editor gives exactly it.
import { isClassicStyle } from "../playbook/python-kind.ts";
import type { Playbook } from "../playbook/schema.ts";
import { normalisePython, type SealState, sealState } from "../playbook/seal.ts";
import { isKnownSchema, NEWEST_SCHEMA, OLDEST_SCHEMA } from "../playbook/versions/releases.ts";
import { unsupportedIn } from "./blockers.ts";
import type { Compiled } from "./compile.ts";
import { type Difference, differencesBetween } from "./differences.ts";
import { compileLikeSaved } from "./editor-state.ts";

export interface Drift {
  status: "clean" | "drift" | "unknown";
  reason: string;
  /** Empty when clean, and for a converted playbook, where every line would differ. */
  differences: Difference[];
  /** The graph's Python, in the saved key order. */
  compiled: Compiled;
}

const DRIFTED: Record<SealState, string> = {
  holds:
    "the seal matches the Python, so the graph was probably edited afterwards; `soarctl compile` brings the Python up to date",
  broken:
    "the Python was probably edited by hand; `soarctl drift --adopt` keeps the edits, and `soarctl compile --force` drops them",
  absent:
    "there is no seal to say which was edited; `soarctl drift --adopt` keeps the Python, and `soarctl compile --force` keeps the graph",
};

export function findDrift(playbook: Playbook, python: string): Drift {
  const compiled = compileLikeSaved(playbook, python);
  const verdict = (status: Drift["status"], reason: string, differences: Difference[] = []): Drift => ({
    status,
    reason,
    differences,
    compiled,
  });

  const unsupported = unsupportedIn(playbook);
  const saved = normalisePython(python);
  const isSame = saved === normalisePython(compiled.python);
  if (!isSame && isClassicStyle(saved)) {
    const edited = sealState(playbook, python) === "broken" ? ", and its seal does not match" : "";
    return verdict(
      "unknown",
      `it was converted from the classic editor and keeps its classic Python${edited}; save it once in the editor`,
    );
  }
  const differences = isSame ? [] : differencesBetween(compiled.sections, saved);
  if (unsupported[0])
    return verdict(
      "unknown",
      `block ${unsupported[0].block.data.functionName}: ${unsupported[0].message}`,
      differences,
    );
  if (differences.length === 0) return verdict("clean", "the Python is what the graph gives");
  if (!isKnownSchema(playbook.coa.schema)) {
    const known = `soarctl knows ${OLDEST_SCHEMA} to ${NEWEST_SCHEMA}`;
    return verdict(
      "unknown",
      `the Python differs, but it may only be the style of schema ${playbook.coa.schema}; ${known}`,
      differences,
    );
  }
  return verdict("drift", DRIFTED[sealState(playbook, python)], differences);
}
