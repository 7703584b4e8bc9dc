import { join } from "node:path";
import * as z from "zod";
import { type Drift, findDrift } from "../../compile/drift.ts";
import { compileLikeSaved } from "../../compile/fit.ts";
import { refusalOf, sealedPair } from "../../compile/pair.ts";
import { type Context, defineOperation } from "../../gate/operation.ts";
import type { Hunk } from "../../platform/hunks.ts";
import { hunksBetween } from "../../platform/hunks.ts";
import { hunkLines, type Style } from "../../platform/terminal.ts";
import { normalisePython, sealOf } from "../../playbook/seal.ts";
import { isKnownSchema, NEWEST_SCHEMA } from "../../playbook/versions.ts";
import { type Loaded, type LoadedPlaybook, loadPair } from "../../sources/load.ts";
import type { Pair } from "../../sources/pair.ts";
import { pathsOf, savePair } from "../../sources/save.ts";
import { batchExitCode, batchText, eachPlaybook, paths } from "../batch.ts";
import { outputClaims, reasonToKeepOutput, reasonToKeepPython } from "../overwrite.ts";

type Verdict =
  | { status: "unchanged" }
  | { status: "refused"; reason: string }
  | { status: "written"; file: string; changes: { function: string; hunks: Hunk[] }[] };

const input = z.object({
  paths,
  out: z.string().optional().describe("Write the pairs under this folder, and leave the sources alone."),
  force: z.boolean().optional().describe("Replace Python that may hold hand edits."),
});

export default defineOperation({
  name: "playbook_compile",
  description:
    "Generate each playbook's Python from its graph, as the editor would, and reseal it. Hand edits are never overwritten unless forced.",
  toolset: "playbook",
  effect: "write-files",
  input,
  command: {
    words: "compile",
    positionals: ["paths"],
    examples: ["Phishing_Triage.json", "fixtures/playbooks --out build"],
  },

  run(options, context) {
    const claim = outputClaims();
    return eachPlaybook(
      options.paths,
      context,
      (loaded) =>
        loaded.kind === "playbook"
          ? compileOne(loaded, options, claim, context)
          : refused("the .json is missing, so there is no graph to compile"),
      options.force ? loadDespiteBrokenPython : loadPair,
    );
  },
  text: (batch, style) => batchText(batch, style, (entry) => verdictLines(entry.path, entry, style)),
  exitCode: (batch) => batchExitCode(batch, ["refused"]),
});

function refused(reason: string): Verdict {
  return { status: "refused", reason };
}

function loadDespiteBrokenPython(pair: Pair): Loaded | undefined {
  try {
    return loadPair(pair);
  } catch (error) {
    const loaded = loadPair({ ...pair, python: undefined, named: true });
    if (!loaded) throw error;
    return loaded;
  }
}

function compileOne(
  loaded: LoadedPlaybook,
  { out, force }: z.output<typeof input>,
  claim: ReturnType<typeof outputClaims>,
  { workspace, remark }: Context,
): Verdict {
  const { playbook, python, pair } = loaded;
  const drift = python === undefined ? undefined : findDrift(playbook, python);
  const compiled = drift?.compiled ?? compileLikeSaved(playbook, undefined);
  const obstacle = refusalOf(compiled);
  if (obstacle) return refused(obstacle);

  // A pair that differs only by line ends or JSON layout is left as it is.
  const isCurrent = drift?.status === "clean" && playbook.coa.data.hash === sealOf(compiled.python);
  if (out === undefined && isCurrent) return { status: "unchanged" };
  if (out === undefined && pair.origin !== "disk") return refused("it is not a pair of files on disk; add --out DIR");

  const text = sealedPair(compiled, loaded.json);
  const target = out === undefined ? loaded : pathsOf(join(out, pair.stem));
  const isInPlace = pair.origin === "disk" && workspace.locate(target.jsonPath) === workspace.locate(loaded.jsonPath);
  const reasonToKeep = () =>
    isInPlace ? python && reasonToKeepPython(playbook, python, drift) : reasonToKeepOutput(target, text, workspace);
  const reason = claim(target.jsonPath, loaded.jsonPath) || (!force && reasonToKeep());
  if (reason) return refused(reason);

  if (!savePair(target, text, workspace)) return { status: "unchanged" };
  if (!isKnownSchema(playbook.coa.schema))
    remark(
      `${pair.path}: schema ${playbook.coa.schema} is not one that soarctl knows (up to ${NEWEST_SCHEMA}); the Python is in the nearest style.`,
    );
  return { status: "written", file: target.pythonPath, changes: drift ? changesOf(drift) : [] };
}

function changesOf({ differences }: Drift): { function: string; hunks: Hunk[] }[] {
  return differences.map(({ name, saved, section }) => ({
    function: name,
    hunks: hunksBetween(normalisePython(saved), normalisePython(section?.text ?? "")),
  }));
}

function verdictLines(path: string, verdict: Verdict, style: Style): string[] {
  if (verdict.status === "unchanged") return [];
  if (verdict.status === "refused") return [`${path}: ${style.bad("refused")}: ${verdict.reason}`];
  return [
    `${verdict.file}: ${style.good("written")}`,
    ...verdict.changes.flatMap((change) => [
      `  ${style.name(change.function || "(outside the functions)")}`,
      ...change.hunks.flatMap(({ lines }) => hunkLines(lines, style)).map((line) => `    ${line}`),
    ]),
  ];
}
