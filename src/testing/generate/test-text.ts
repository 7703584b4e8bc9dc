// The text of one playbook's generated tests.
import { writeYaml } from "../../author/yaml.ts";
import { InputError } from "../../platform/errors.ts";
import type { Runner } from "../../run/runner.ts";
import { readScenarioText } from "../../run/scenario-text.ts";
import { type CoverageReport, CoverageTally } from "../coverage.ts";
import { effectsOf } from "../effects.ts";
import { runTest } from "../run-test.ts";
import { TEST_FILE_VERSION, type TestCase, type TestFile } from "../schema.ts";
import { laidOver } from "../test-file.ts";
import { expectationOf } from "./expectation.ts";
import { namedScenarios, type Playable } from "./named-scenarios.ts";
import { Secrets } from "./secrets.ts";
import { sharedGiven } from "./shared-given.ts";
import { stamped } from "./stamp.ts";
import { unreached } from "./unreached.ts";

export interface Generated {
  text: string;
  tests: string[];
  coverage: CoverageReport;
}

export interface Target extends Playable {
  /** The playbook, by a path from the test file. */
  reference: string;
}

const HEADING = `# These tests record what the playbook does today, right or wrong. \`soarctl test --update\` accepts a change.
# Once this file is edited, soarctl leaves it alone.\n`;

export async function generateTests(
  { program, loaded, instance, reference }: Target,
  runner: Runner,
  seconds?: number,
): Promise<Generated> {
  const secrets = new Secrets();
  const { scenarios, problem } = await namedScenarios({ program, loaded, instance }, runner, secrets, seconds);
  const { shared, own } = sharedGiven(scenarios.map(({ trial }) => trial));
  const tests = scenarios.map(({ name, trial: { run, scenario } }, at) => ({
    name,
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
      `${program.file}: no test was written. ${problem ?? "No scenario gave the same result twice."}`,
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
