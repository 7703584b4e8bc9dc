import * as z from "zod";
import { ADOPTED_AS, type Adoption, adopt } from "../../compile/adopt.ts";
import { describeDifference } from "../../compile/differences.ts";
import { type Drift, findDrift } from "../../compile/drift.ts";
import { refusalOf, sealedPair } from "../../compile/pair.ts";
import { type Context, defineOperation } from "../../gate/operation.ts";
import type { Hunk } from "../../platform/hunks.ts";
import { hunkLines, type Style } from "../../platform/terminal.ts";
import { type SealState, sealState } from "../../playbook/seal.ts";
import type { LoadedPlaybook, LoadedPython } from "../../sources/load.ts";
import { savePair } from "../../sources/save.ts";
import { batchExitCode, batchText, eachPlaybook, paths } from "../batch.ts";

interface Verdict {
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

export default defineOperation({
  name: "playbook_drift",
  description:
    "Say whether each playbook's Python belongs to its graph. Shows what the editor's next save would drop or change.",
  toolset: "playbook",
  effect: "read-files",
  input: z.object({
    paths,
    strict: z.boolean().optional().describe("Fail when the answer is unknown."),
    adopt: z
      .boolean()
      .optional()
      .describe("Move hand edits of the Python into the graph, so that they survive the editor."),
  }),
  writingFields: ["adopt"],
  command: { words: "drift", positionals: ["paths"], examples: ["fixtures/playbooks", "Phishing_Triage.py --adopt"] },

  run: ({ paths, adopt }, context) => eachPlaybook(paths, context, (loaded) => judge(loaded, adopt === true, context)),
  text: (batch, style) => batchText(batch, style, (entry) => verdictLines(entry.path, entry, style)),
  exitCode: (batch, { strict }) => batchExitCode(batch, strict ? ["drift", "unknown"] : ["drift"]),
});

function judge(loaded: LoadedPlaybook | LoadedPython, adopts: boolean, context: Context): Verdict {
  if (loaded.kind === "python-only")
    return { status: "drift", reason: "the .json is missing; restore it from git or export it again" };
  const { playbook, python, pair } = loaded;
  if (python === undefined) {
    if (pair.origin === "stdin")
      return {
        status: "unknown",
        reason: "standard input holds only the graph; pipe an export archive to include the Python",
      };
    return { status: "drift", reason: "the .py is missing; `soarctl compile` writes it" };
  }
  const drift = findDrift(playbook, python);
  const { status, reason } = drift;
  if (status === "clean") return { status, reason, differences: [] };
  const seal = sealState(playbook, python);
  const differences = drift.differences.map((difference) => ({
    block: difference.section?.block?.data.functionName ?? null,
    function: difference.name,
    file: loaded.pythonPath,
    line: difference.line,
    message: describeDifference(difference),
    hunks: difference.hunks,
  }));
  if (!adopts || status !== "drift") return { status, reason, seal, differences };

  const adopted = adopt(playbook, python, drift);
  const refusal =
    pair.origin === "disk"
      ? refusalOf(adopted.compiled)
      : "only files on disk can be changed; run `soarctl unpack` first";
  if (refusal) return { status, reason: `nothing was adopted: ${refusal}`, seal, differences };
  savePair(loaded, sealedPair(adopted.compiled, loaded.json), context.workspace);
  return {
    status: "clean",
    reason: "the edits are now part of the graph",
    differences: [],
    adopted: adopted.adoptions,
  };
}

function verdictLines(path: string, { status, reason, differences = [], adopted }: Verdict, style: Style): string[] {
  if (adopted) {
    return [
      `${path}: ${style.good("adopted")}`,
      ...adopted.map(({ name, as }) => `  ${name ? `${style.name(name)}: ` : ""}${ADOPTED_AS[as]}`),
    ];
  }
  if (status === "clean") return [];
  return [
    `${path}: ${(status === "drift" ? style.bad : style.warn)(status)}: ${reason}`,
    ...differences.flatMap(({ block, file, line, message, hunks }) => [
      `  ${file}:${line}: ${block ? `${style.name(block)}: ` : ""}${message}`,
      ...hunks.flatMap(({ lines }) => hunkLines(lines, style)).map((text) => `    ${text}`),
    ]),
  ];
}
