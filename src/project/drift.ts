// Drift of a saved pair, and adopting its hand edits.
import { type Adoption, adopt } from "../compile/adopt.ts";
import { describeDifferences } from "../compile/describe-drift.ts";
import { type Drift, findDrift } from "../compile/drift.ts";
import { sealedPair, whyNotWritable } from "../compile/pair.ts";
import { hint } from "../platform/hint.ts";
import type { Hunk } from "../platform/hunks.ts";
import type { SealState } from "../playbook/seal.ts";
import type { SourceContext } from "../sources/context.ts";
import type { LoadedPlaybook, LoadedPython } from "../sources/load.ts";
import { savePair } from "./write.ts";

export interface DriftResult {
  status: Drift["status"];
  reason: string;
  seal?: SealState;
  differences?: {
    block: string | null;
    function: string;
    file: string;
    line: number;
    message: string;
    hunks: Hunk[];
  }[];
  adopted?: Adoption[];
}

export function checkDrift(
  loaded: LoadedPlaybook | LoadedPython,
  adopts: boolean,
  context: SourceContext,
): DriftResult {
  if (loaded.kind === "python-only")
    return { status: "drift", reason: "the .json is missing; restore it from git or export it again" };
  const { playbook, python, pair } = loaded;
  if (python === undefined) {
    if (pair.origin === "stdin")
      return {
        status: "unknown",
        reason: "standard input holds only the graph; pipe an export archive to include the Python",
      };
    return { status: "drift", reason: hint`the .py is missing; \`soarctl compile\` writes it` };
  }
  const drift = findDrift(playbook, python);
  const { status, reason, seal } = drift;
  if (status === "clean") return { status, reason, differences: [] };
  const differences = describeDifferences(drift.differences).map((difference) => ({
    block: difference.section?.block?.data.functionName ?? null,
    function: difference.name,
    file: loaded.pythonPath,
    line: difference.line,
    message: difference.message,
    hunks: difference.hunks,
  }));
  if (!adopts || status !== "drift") return { status, reason, seal, differences };

  const adopted = adopt(playbook, python, drift);
  const refusal =
    pair.origin === "disk"
      ? whyNotWritable(adopted.compiled)
      : hint`only files on disk can be changed; run \`soarctl unpack\` first`;
  if (refusal) return { status, reason: `nothing was adopted: ${refusal}`, seal, differences };
  savePair(loaded, sealedPair(adopted.compiled, loaded.json), context.workspace);
  return {
    // Other functions may still be in a style that is not ours.
    status: adopted.compiled.state.kept ? "unknown" : "clean",
    reason: "the edits are now part of the graph",
    differences: [],
    adopted: adopted.adoptions,
  };
}
