// Writes the generated tests of many playbooks, and never over a person's work.
import { dirname, join, relative } from "node:path";
import type { Instance } from "../../lint/live/instance.ts";
import { InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import { slashed } from "../../platform/workspace.ts";
import { type Batch, type Entry, failureOf, pathAndName, requirePlaybooks } from "../../project/batch.ts";
import { Programs } from "../../project/programs.ts";
import { saveFiles } from "../../project/write.ts";
import type { Program } from "../../run/program.ts";
import type { Runner } from "../../run/runner.ts";
import type { SourceContext } from "../../sources/context.ts";
import { findPairs } from "../../sources/find.ts";
import { loadPair } from "../../sources/load.ts";
import type { Pair } from "../../sources/pair.ts";
import type { CoverageReport } from "../coverage.ts";
import { runSuites } from "../run-suites.ts";
import { findSuites, pairKey } from "../select.ts";
import { readTestFile } from "../test-file.ts";
import { inTurn } from "./in-turn.ts";
import { isUntouched } from "./stamp.ts";
import { generateTests } from "./test-text.ts";

export type Outcome =
  | { status: "written"; file: string; tests: { name: string }[]; coverage: CoverageReport; text?: string }
  | { status: "unchanged"; file: string }
  | { status: "refused"; file?: string; reason: string };

export class TestWriter {
  private readonly programs: Programs;

  constructor(
    private readonly runner: Runner,
    private readonly context: SourceContext,
    private readonly seconds?: number,
    private readonly instance?: Instance,
  ) {
    this.programs = new Programs(context);
  }

  /** With no `out`, each file goes beside its playbook. */
  async generate(references: string[], out?: string): Promise<Batch<Outcome>> {
    const pairs = await findPairs(references, this.context);
    const taken = new Set<string>();
    const jobs: (() => Promise<Entry<Outcome>>)[] = [];
    for (const pair of pairs) {
      const program = await this.programs.of(pair).catch((error) => failureOf(error, pair.path));
      if (!program) continue;
      const label = "status" in program ? pathAndName(pair) : labelOf(pair, program);
      // Playbooks of one name keep their folders apart, and some file systems ignore case.
      const places =
        out === undefined
          ? [join(dirname(pair.path), label.name)]
          : [label.name, pair.stem].map((stem) => join(out, stem));
      const file = places.map((place) => `${place}.test.yaml`).find((place) => !taken.has(place.toLowerCase()));
      if ("status" in program) jobs.push(async () => ({ ...label, ...program }));
      else if (pair.origin !== "disk")
        jobs.push(async () => ({
          ...label,
          status: "refused",
          reason: "a test names a playbook on disk; unpack or check out this one",
        }));
      else if (!file)
        jobs.push(async () => ({
          ...label,
          status: "refused",
          reason: hint`another playbook has its name; give it another --out`,
        }));
      else {
        taken.add(file.toLowerCase());
        jobs.push(() => this.write(pair, program, file));
      }
    }
    return requirePlaybooks({ playbooks: await inTurn(jobs, this.context), passedOver: [] }, references, this.context);
  }

  /** Generates again each generated file that has a failing test. */
  async update(references: string[]): Promise<Batch<Outcome>> {
    const { context, runner, seconds } = this;
    const files = findSuites(references, context.workspace).flatMap((suite) => suite.files);
    if (files.length === 0)
      throw new InputError(hint`There is no test to update. \`soarctl test --generate\` writes some.`);
    const suites = files.flatMap((file) => findSuites([file], context.workspace));
    const { playbooks: results } = await runSuites(suites, runner, context, { seconds });
    const jobs = results.map(({ path, name, status, message }, at) => async (): Promise<Entry<Outcome>> => {
      const file = files[at] as string;
      if (message) return { path, name, status: "error", message };
      const [pair] = (await findPairs([path], context)) as [Pair];
      const program = await this.programs.at(path);
      if (status === "pass") return { ...labelOf(pair, program), path, name, status: "unchanged", file };
      return this.write(pair, program, file);
    });
    return { playbooks: await inTurn(jobs, this.context) };
  }

  private async write(pair: Pair, program: Program, file: string): Promise<Entry<Outcome>> {
    const { workspace } = this.context;
    const label = labelOf(pair, program);
    try {
      const reason = this.reasonToKeep(file, pair);
      if (reason) return { ...label, status: "refused", file, reason };
      const reference = slashed(
        relative(dirname(workspace.locate(file)), workspace.locate(pair.json?.path ?? program.file)),
      );
      const { text, tests, coverage } = await generateTests(
        { program, loaded: loadPair(pair), instance: this.instance, reference },
        this.runner,
        this.seconds,
      );
      saveFiles([{ path: file, content: text }], workspace);
      return { ...label, status: "written", file, tests: tests.map((name) => ({ name })), coverage };
    } catch (error) {
      return { ...label, ...failureOf(error, pair.path) };
    }
  }

  private reasonToKeep(file: string, pair: Pair): string | undefined {
    const { workspace } = this.context;
    if (!workspace.exists(file)) return undefined;
    if (!isUntouched(workspace.read(file).toString()))
      return `${file} was written or edited by hand; change it yourself, or rename it to have a new one`;
    const { playbook = pair.path } = readTestFile(file, workspace);
    if (pairKey(playbook, workspace) === pairKey(pair.path, workspace)) return undefined;
    return hint`${file} holds the tests of ${playbook}; give this playbook another --out`;
  }
}

function labelOf(pair: Pair, { kind }: Program) {
  return { ...pathAndName(pair), ...(kind === "function" && { kind }) };
}
