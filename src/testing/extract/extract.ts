// `extract` on files: it makes the cut, checks and runs the result, and only then writes both pairs.
import { dirname, join } from "node:path";
import { EditRefused } from "../../author/edit-pair.ts";
import { CutRefused } from "../../author/extract/cut.ts";
import { type Extracted, extractBlocks } from "../../author/extract/extract.ts";
import type { Finding } from "../../lint/rule.ts";
import { InputError } from "../../platform/errors.ts";
import { folded } from "../../platform/paths.ts";
import { whyWindowsRefuses } from "../../platform/windows.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { Graph } from "../../playbook/graph.ts";
import { ownRepositoryOf } from "../../project/own-repository.ts";
import { Programs } from "../../project/programs.ts";
import { Project } from "../../project/project.ts";
import { filesOf, pathsOf, saveFiles } from "../../project/write.ts";
import { blockFunctionsOf, type Program } from "../../run/program.ts";
import type { Runner } from "../../run/runner.ts";
import type { Concealer, SourceContext } from "../../sources/context.ts";
import type { LoadedPlaybook } from "../../sources/load.ts";
import { compareRuns } from "../compare/compare-runs.ts";
import { testFinder } from "../compare/given-tests.ts";
import { type NamingTest, testsNaming } from "../tests-naming.ts";
import { checkedResult } from "./findings.ts";
import { variantMaker } from "./variants.ts";

export interface Request {
  blocks: string[];
  name: string;
  dry_run?: boolean;
}

export interface Done {
  status: "written" | "dry-run";
  /** The child's `.json`, and the `repository/name` by which it is called. */
  child: string;
  calls: string;
  moved: string[];
  inputs: string[];
  outputs: string[];
  /** How many both versions ran alike, and the moved blocks that none of them came to. */
  scenarios: number;
  unreached: string[];
  /** The tests that name a moved block. */
  tests: NamingTest[];
  notes: string[];
  /** What `check` will report with the repository's own rules and baseline, and does not now. */
  findings: Finding[];
}

export type Extraction = { path: string } & (Done | { status: "refused"; cause: string; reason: string });

export async function extractPlaybook(
  loaded: LoadedPlaybook,
  request: Request,
  runner: Runner,
  context: SourceContext & Partial<Concealer>,
): Promise<Extraction> {
  const path = loaded.jsonPath;
  try {
    return { path, ...(await extracted(loaded, request, runner, context)) };
  } catch (error) {
    if (!(error instanceof EditRefused)) throw error;
    return {
      path,
      status: "refused",
      cause: error instanceof CutRefused ? error.cause : "drift",
      reason: error.message,
    };
  }
}

async function extracted(
  loaded: LoadedPlaybook,
  { blocks, name, dry_run }: Request,
  runner: Runner,
  context: SourceContext & Partial<Concealer>,
): Promise<Done> {
  const { workspace } = context;
  const project = new Project(workspace);
  const program = (await new Programs(context).of(loaded.pair)) as Program;
  const own = await ownRepositoryOf(loaded, project, workspace);
  const calls = `${own.repository}/${name}`;
  const target = freePaths(name, loaded, program.callee("playbook", calls), workspace);
  const createTime = new Date().toISOString().replace("Z", "000+00:00");
  const make = (waived: string[]) => {
    const made = extractBlocks(loaded, blocks, { name, ...own, createTime, waived });
    const [parent, child] = [
      { ...loaded, ...made.parent },
      { name, ...target, ...made.child },
    ] as const;
    return { ...made, parent, child, files: [parent, child] };
  };
  const result = await checkedResult(loaded, make, calls, project);
  const { parent, child, findings } = result;
  const files = [...filesOf(target, child), ...filesOf(loaded, parent)];

  const unreached = new Set(result.moved);
  const variantsOf = variantMaker();
  const { runs, reason, differences, scenarios } = await compareRuns(
    { program, loaded, tests: testFinder(context.workspace)(loaded.pair) },
    { program: afterMove(program, result, child, calls), loaded: parent, tests: [] },
    runner,
    (trial) => {
      for (const block of trial.run.blocks) unreached.delete(block);
      return variantsOf(trial);
    },
  );
  const [difference] = differences ?? [];
  if (difference)
    throw new CutRefused(
      "runs",
      `The result would not run the same. In the scenario "${difference.name}", ${difference.effects[0]}. Keep the blocks behind that on one side.`,
    );
  if (runs !== "same") throw new CutRefused("unrunnable", `The result cannot be checked by running it. ${reason}`);

  const tests = testsNaming(result.moved, loaded.jsonPath, workspace);
  if (!dry_run) saveFiles(files, workspace);
  const { input_spec, output_spec } = child.playbook.coa;
  return {
    status: dry_run ? "dry-run" : "written",
    child: target.jsonPath,
    calls,
    moved: result.moved,
    inputs: (input_spec ?? []).map((port) => port.name),
    outputs: (output_spec ?? []).map((port) => port.name),
    scenarios,
    unreached: [...unreached],
    tests,
    notes: result.parent.notes,
    findings,
  };
}

/** Names that differ only in case are one file on Windows and macOS. */
function freePaths(name: string, { jsonPath }: LoadedPlaybook, namesake: Program | undefined, workspace: Workspace) {
  if (!/^[^.\s]/.test(name) || whyWindowsRefuses(name) || /\p{C}|\s$|\.(json|py)$|^.{201}/iu.test(name))
    throw new InputError(
      `${JSON.stringify(name)} cannot name the child. Give a short name that suits a file, with no folder or extension, such as Block_Links.`,
    );
  const target = pathsOf(join(dirname(jsonPath), name));
  const halves = Object.values(pathsOf(name)).map(folded);
  const twin = workspace.list(dirname(jsonPath)).find((entry) => halves.includes(folded(entry.name)));
  const taken = twin ? join(dirname(jsonPath), twin.name) : namesake?.file;
  if (taken) throw new CutRefused("name", `${taken} already exists. Choose another name.`);
  for (const path of Object.values(target)) workspace.noteAbsent(path);
  return target;
}

/** The child lies beside its parent, so it finds what the parent finds. */
function afterMove(
  before: Program,
  result: Extracted,
  child: { name: string; pythonPath: string },
  calls: string,
): Program {
  const codeOf = ({ python, playbook }: Extracted["child"]) => ({
    python,
    functions: blockFunctionsOf(python, new Graph(playbook)),
  });
  const callee: Program["callee"] = (kind, reference) =>
    kind === "playbook" && reference === calls ? moved : before.callee(kind, reference);
  const moved: Program = {
    kind: "playbook",
    name: child.name,
    file: child.pythonPath,
    ...codeOf(result.child),
    callee,
  };
  return { ...before, ...codeOf(result.parent), callee };
}
