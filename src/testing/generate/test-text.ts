// The text of one playbook's generated tests.
import { writeYaml } from "../../author/yaml.ts";
import { secretsInJson } from "../../lint/secrets.ts";
import { InputError } from "../../platform/errors.ts";
import { objectsIn } from "../../platform/json.ts";
import { conditionsOf } from "../../playbook/blocks.ts";
import { Graph } from "../../playbook/graph.ts";
import type { Program } from "../../run/program.ts";
import type { Runner } from "../../run/runner.ts";
import type { Scenario } from "../../run/scenario.ts";
import { readScenarioText } from "../../run/scenario-text.ts";
import { listOf, str } from "../../run/soar/values.ts";
import type { Loaded } from "../../sources/load.ts";
import { type CoverageReport, CoverageTally } from "../coverage.ts";
import { effectsOf } from "../effects.ts";
import { runTest } from "../run-test.ts";
import { TEST_FILE_VERSION, type TestCase, type TestFile } from "../schema.ts";
import { laidOver } from "../test-file.ts";
import { expectationOf } from "./expectation.ts";
import { type LabelOf, namesOf } from "./names.ts";
import type { DeclaredInput } from "./scenarios/fill.ts";
import { findScenarios } from "./scenarios/find.ts";
import { Secrets } from "./secrets.ts";
import { sharedGiven } from "./shared-given.ts";
import { stamped } from "./stamp.ts";
import { unreached } from "./unreached.ts";

export interface Generated {
  text: string;
  tests: string[];
  coverage: CoverageReport;
}

export interface Target {
  program: Program;
  loaded: Loaded | undefined;
  /** The playbook, by a path from the test file. */
  reference: string;
}

const HEADING = `# These tests record what the playbook does today, right or wrong. \`soarctl test --update\` accepts a change.
# Once this file is edited, soarctl leaves it alone.\n`;

export async function generateTests(
  { program, loaded, reference }: Target,
  runner: Runner,
  seconds?: number,
): Promise<Generated> {
  const secrets = new Secrets();
  secrets.learnFromCode(program.python);
  if (loaded && loaded.kind !== "python-only") secrets.learn(secretsInJson(loaded));
  const allows = (scenario: Scenario) => secrets.allows(scenario);
  const found = await findScenarios(program, runner, { seconds, inputs: inputsOf(loaded), allows });
  for (const { trial } of found.scenarios) {
    secrets.learnFromData(effectsOf(trial.run, trial.scenario), trial.scenario);
    for (const { kind, name } of trial.events("call")) secrets.learnFromCode(program.callee(kind, name)?.python ?? "");
  }
  const scenarios = found.scenarios.filter(({ trial }) => allows(trial.scenario));
  const { shared, own } = sharedGiven(scenarios.map(({ trial }) => trial));
  const names = namesOf(scenarios, labelsOf(loaded), (text) => secrets.isIn(text));
  const tests = scenarios.map(({ trial: { run, scenario } }, at) => ({
    name: names[at] as string,
    given: unlessEmpty(own[at]),
    expect: expectationOf(run, effectsOf(run, scenario), secrets),
  }));
  const yamlOf = (tests: TestCase[]) =>
    writeYaml(
      { version: TEST_FILE_VERSION, playbook: reference, given: unlessEmpty(shared), tests },
      { isCompact: true },
    );

  // Only a test that passes as it will be read is kept.
  const yaml = yamlOf(tests);
  const read = readScenarioText(yaml, reference).value as TestFile;
  const verdicts = await Promise.all(
    read.tests.map(({ given, expect }) =>
      runTest(runner, program, { given: laidOver(given, read.given), expect }, { seconds }),
    ),
  );
  const passing = tests.filter((_, at) => verdicts[at]?.status === "pass");
  if (passing.length === 0)
    throw new InputError(
      `${program.file}: no test was written. ${found.unfinished?.message ?? "No scenario gave the same result twice."}`,
    );
  const tally = new CoverageTally(program);
  for (const { status, run } of verdicts) if (status === "pass") tally.add(run?.coverage[0]);
  const coverage = tally.report();
  const missed = unreached(coverage)
    .map((text) => `# Not reached: ${text}\n`)
    .join("");
  const text = stamped(HEADING + missed + (passing.length === tests.length ? yaml : yamlOf(passing)));
  return { text, tests: passing.map(({ name }) => name), coverage };
}

function unlessEmpty<Value extends object>(value: Value | undefined): Value | undefined {
  return value && Object.keys(value).length > 0 ? value : undefined;
}

function inputsOf(loaded: Loaded | undefined): DeclaredInput[] {
  const declared =
    loaded?.kind === "playbook"
      ? loaded.playbook.coa.input_spec
      : loaded?.kind === "function" && loaded.document.inputs;
  return objectsIn(declared).map(({ name, contains, contains_type, input_type }) => ({
    name: str(name),
    types: listOf(contains ?? contains_type).map(str),
    isList: input_type === "list",
  }));
}

function labelsOf(loaded: Loaded | undefined): LabelOf {
  const graph = loaded?.kind === "playbook" ? new Graph(loaded.playbook) : undefined;
  return (name, branch) => {
    const block = graph?.named(name);
    return (block && conditionsOf(block)[branch - 1]?.customName?.trim()) || undefined;
  };
}
