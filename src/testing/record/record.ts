// From a run or a container of an instance to a file.
import { dirname, join, posix, relative, sep } from "node:path";
import { writeYaml } from "../../author/yaml.ts";
import { InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { normalisePython } from "../../playbook/seal.ts";
import { Programs } from "../../project/programs.ts";
import type { Program } from "../../run/program.ts";
import type { Runner } from "../../run/runner.ts";
import { connectSoar } from "../../soar/client.ts";
import { PRETTY } from "../../soar/filters.ts";
import { isFinished } from "../../soar/runs.ts";
import { readScoped } from "../../soar/scoped.ts";
import { isFolder, searchFolder } from "../../sources/disk.ts";
import { withoutExtension } from "../../sources/pair.ts";
import { TEST_FILE_VERSION, type TestCase } from "../schema.ts";
import { artifactsOf, caseOf, listsNamedIn } from "./case.ts";
import { caveatsOf } from "./caveats.ts";
import { type ProbeAnswer, probeAnswers } from "./probe.ts";
import { type RecordContext, recordingOf } from "./recording.ts";
import { type Difference, replay } from "./replay.ts";

export interface RecordOptions {
  /** The playbook's file here. */
  playbook?: string;
  out?: string;
}

export interface Recorded {
  status: "written";
  path: string;
  /** Whether the file holds a value that was redacted. */
  redacted: boolean;
  /** Only for a run, which is replayed. */
  differences?: Difference[];
  /** The guesses about SOAR that decided a branch of the replay. */
  assumed?: string[];
  probe?: ProbeAnswer[];
  notes: string[];
}

export async function recordRun(
  id: number,
  options: RecordOptions,
  runner: Runner,
  context: RecordContext,
): Promise<Recorded> {
  const soar = await connectSoar(context);
  const row = await readScoped(soar, "playbook_run", id, PRETTY);
  if (row.cancelled) throw new InputError(`Run ${id} was cancelled, which no test can repeat. Choose another.`);
  if (!isFinished(row)) throw new InputError(`Run ${id} is still ${row.status}. Record it once it has ended.`);

  const programs = new Programs(context);
  const revision = await programs.at(`soar:${row.playbook}`);
  const local = await (options.playbook
    ? programs.at(options.playbook)
    : namesakeOf(revision, programs, context.workspace));
  const playbook = options.playbook ?? (local ? jsonBeside(local, context.workspace) : `${revision.name}.json`);
  const path = freePath(options.out, dirname(playbook), `${revision.name}.run-${id}.test.yaml`, context.workspace);

  // With the code that ran, no edit made since can pass for a fault of the simulation.
  const program = { ...revision, callee: (local ?? revision).callee };
  const { recording, container } = await recordingOf(soar, row, program, context);
  const { given, expect, result, differences } = await replay(runner, recording);
  const test = { name: `run ${id}, on container ${container.id}`, given, expect };
  const log = recording.parts.flatMap(({ run }) => run.log.map(({ message }) => message));
  const probe = probeAnswers(log, result.log);
  return {
    ...write(path, testFileOf(path, playbook, test, context.workspace), context),
    differences,
    assumed: result.assumed.map(({ block, message }) => `${block}: ${message}`),
    probe,
    notes: [
      ...(local
        ? []
        : [hint`${playbook} is not here. \`soarctl pull ${revision.name}\` fetches it, and then the test can run.`]),
      ...(local && !isSameCode(local, revision)
        ? [
            `${local.file} is not the code that ran. The replay used soar:${row.playbook}, and the test will use the file.`,
          ]
        : []),
      ...caveatsOf(recording.parts, container, result, differences.length > 0),
    ],
  };
}

/** A scenario or, given a playbook, a first test of it. */
export async function recordContainer(id: number, options: RecordOptions, context: RecordContext): Promise<Recorded> {
  const { playbook, out } = options;
  const { workspace } = context;
  const soar = await connectSoar(context);
  const container = await readScoped(soar, "container", id);
  const program = playbook === undefined ? undefined : await new Programs(context).at(playbook);
  const name = program ? `${program.name}.container-${id}.test.yaml` : `container-${id}.yaml`;
  const path = freePath(out, dirname(playbook ?? "."), name, workspace);
  const [artifacts, lists] = await Promise.all([
    artifactsOf(soar, container),
    listsNamedIn(soar, program?.python ?? ""),
  ]);
  const found = { ...caseOf(container, artifacts), lists };
  context.conceal(found);
  const given = context.redact(found);
  if (playbook === undefined)
    return { ...write(path, given, context), notes: [hint`Try it with \`soarctl run PLAYBOOK --given ${path}\`.`] };
  const test: TestCase = { name: `container ${id}`, given, expect: { status: "success" } };
  return {
    ...write(path, testFileOf(path, playbook, test, workspace), context),
    notes: ["The test has no mocks, and expects only success. Add what should happen."],
  };
}

const isSameCode = (a: Program, b: Program) => normalisePython(a.python) === normalisePython(b.python);

/** Of several below the current folder, one with the same code. */
async function namesakeOf(revision: Program, programs: Programs, workspace: Workspace): Promise<Program | undefined> {
  const pairs = searchFolder(".", workspace).pairs.filter(
    ({ stem, origin }) => origin === "disk" && posix.basename(stem).normalize() === revision.name.normalize(),
  );
  const found = (await Promise.all(pairs.map((pair) => programs.of(pair)))).flatMap((program) =>
    program?.kind === "playbook" ? program : [],
  );
  const same = found.find((program) => isSameCode(program, revision));
  if (same || found.length < 2) return same ?? found[0];
  throw new InputError(
    hint`${found.map(({ file }) => file).join(", ")}: each could be ${revision.name}. Choose one with --playbook.`,
  );
}

function jsonBeside({ file }: Program, workspace: Workspace): string {
  const json = `${withoutExtension(file)}.json`;
  return workspace.exists(json) ? json : file;
}

/** The workspace refuses the write if a file appears there meanwhile. */
function freePath(out: string | undefined, folder: string, name: string, workspace: Workspace): string {
  const isFile = out !== undefined && /\.ya?ml$/i.test(out) && !isFolder(workspace.locate(out));
  const path = isFile ? out : join(out ?? folder, name);
  if (workspace.exists(path))
    throw new InputError(hint`${path}: already exists. Delete it, or name another file with --out.`);
  return path;
}

function testFileOf(path: string, playbook: string, test: TestCase, workspace: Workspace): object {
  const way = relative(dirname(workspace.locate(path)), workspace.locate(playbook));
  return { version: TEST_FILE_VERSION, playbook: way.split(sep).join("/"), tests: [test] };
}

function write(path: string, document: object, { workspace, isRedacted }: RecordContext) {
  workspace.write([{ path, content: writeYaml(document) }]);
  return { status: "written" as const, path, redacted: isRedacted(document) };
}
