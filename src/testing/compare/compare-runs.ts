// Runs two versions of a playbook on the scenarios of both, and says how what they do differs.
import type { Runner } from "../../run/runner.ts";
import type { Scenario } from "../../run/scenario.ts";
import { type CoverageReport, CoverageTally } from "../coverage.ts";
import { effectsOf } from "../effects.ts";
import { Survey } from "../faults/survey.ts";
import { type NamedScenario, namedScenarios, type Playable } from "../generate/named-scenarios.ts";
import { type Found, hitsLimit } from "../generate/scenarios/find.ts";
import { Trial } from "../generate/scenarios/trial.ts";
import { Secrets } from "../generate/secrets.ts";
import { carriedOver } from "./carry-over.ts";
import { changedCode } from "./changed-code.ts";
import { differencesOf } from "./differences.ts";
import { withMovedBlocksRun } from "./moved-blocks.ts";
import { nearScenarios } from "./near-values.ts";
import { renamingsBetween } from "./renamed-callees.ts";
import { trialOf } from "./trial-of.ts";

export interface GivenTest {
  name: string;
  given: Scenario;
}

export interface Side extends Playable {
  tests: GivenTest[];
  /** Whether to try the bad days of `check --run` too. */
  hasBadDays?: boolean;
}

export interface RunComparison {
  runs: "different" | "same" | "unknown";
  /** With `unknown`. */
  reason?: string;
  /** How many both versions ran. */
  scenarios: number;
  /** Of the later version. */
  coverage?: CoverageReport;
  /** Each effect is listed once, with the first scenario that shows it. `given` is for the later version. */
  differences?: { name: string; given?: Scenario; effects: string[] }[];
}

export const unknown = (reason: string): RunComparison => ({ runs: "unknown", reason, scenarios: 0 });

/** `variantsOf` gives further scenarios from each of the earlier version's. */
export async function compareRuns(
  before: Side,
  after: Side,
  runner: Runner,
  variantsOf: (trial: Trial) => GivenTest[] = () => [],
): Promise<RunComparison> {
  const secrets = new Secrets();
  const problems: string[] = [];
  const couples = new Map<string, { name: string; old: Trial; now: Trial }>();
  const forwards = renamingsBetween(before.program, after.program);
  const differ = ({ old, now }: { old: Trial; now: Trial }) =>
    differencesOf(old, now, forwards, () => false).length > 0;
  for (const [own, other, renamingOf] of [
    [after, before, renamingsBetween(after.program, before.program)],
    [before, after, forwards],
  ] as const) {
    const { scenarios, found, problem = "No scenario ran to its end." } = await namedScenarios(own, runner, secrets);
    if (scenarios.length === 0) problems.push(`${own.program.file}: ${problem}`);
    const variants =
      own === before
        ? scenarios.flatMap(({ name, trial }) =>
            variantsOf(trial).map((one) => ({ ...one, name: `${name}, ${one.name}` })),
          )
        : [];
    const written = await Promise.all(
      [...own.tests, ...variants].map(async ({ name, given }) => ({
        name,
        trial: await trialOf(own.program, given, runner),
      })),
    );
    for (const { name, trial: mocked } of [
      ...scenarios,
      ...written.filter(({ trial }) => trial.run.status !== "error"),
      ...(await badDaysOf(own, found, runner)).filter(
        ({ name, trial }) => secrets.allows(trial.scenario) && !secrets.isIn(name),
      ),
      ...(await nearDaysOf(
        nearScenarios(scenarios, found.subject, changedCode(own.program, other.program), secrets),
        own,
        runner,
      )),
    ]) {
      const trial = await withMovedBlocksRun(mocked, own.program, other.program, runner);
      if (couples.has(JSON.stringify(trial.scenario))) continue;
      const coupleOf = (carried: Trial) =>
        own === before ? { old: trial, now: carried } : { old: carried, now: trial };
      const carried = await carriedOver(trial, other.program, runner, renamingOf, (one) => !differ(coupleOf(one)));
      const problem = whyNotRun(trial, own) ?? whyNotRun(carried, other);
      if (problem) problems.push(problem);
      else couples.set(JSON.stringify(trial.scenario), { name, ...coupleOf(carried) });
    }
  }

  const tally = new CoverageTally(after.program);
  for (const { old, now } of couples.values()) {
    tally.add(now.run.coverage[0]);
    for (const { run, scenario } of [old, now])
      secrets.learnFromData([effectsOf(run, scenario), run.unlisted], scenario);
  }
  const said = new Set<string>();
  const differences = [...couples.values()].flatMap(({ name, old, now }) => {
    const effects = differencesOf(old, now, forwards, (value) => secrets.isIn(value))
      .filter(({ headline }) => said.size < said.add(headline).size)
      .map(({ headline, detail }) => `${headline}: ${detail}`);
    return effects.length > 0 ? { name, given: secrets.isIn(now.scenario) ? undefined : now.scenario, effects } : [];
  });
  const [problem] = problems;
  if (problem && differences.length === 0) return unknown(problem);
  return {
    runs: differences.length > 0 ? "different" : "same",
    scenarios: couples.size,
    coverage: tally.report(),
    differences,
  };
}

/** A guard against a failed action or an empty field changes nothing on a day that goes well. */
async function badDaysOf({ program, hasBadDays }: Side, found: Found, runner: Runner): Promise<NamedScenario[]> {
  if (!hasBadDays) return [];
  const survey = new Survey(program, undefined, runner, found);
  await survey.tryMishaps();
  return survey.badDays.map(({ when, trial }) => ({ name: when, trial }));
}

/** A made-up value can make a loop endless, and then the others would cost as much. */
async function nearDaysOf(tests: GivenTest[], { program }: Side, runner: Runner): Promise<NamedScenario[]> {
  const days: NamedScenario[] = [];
  for (const { name, given } of tests) {
    const run = await runner.run(program, given, { isTrial: true });
    if (hitsLimit(run)) break;
    if (run.status !== "error") days.push({ name, trial: new Trial(given, run) });
  }
  return days;
}

function whyNotRun({ run: { status, message, exception } }: Trial, { program }: Side): string | undefined {
  if (status === "error") return `${program.file}: ${message}`;
  const isUnreadable = exception?.file === program.file && /^(Syntax|Indentation|Tab)Error$/.test(exception.type);
  return isUnreadable ? `${program.file}:${exception.line}: ${exception.message}` : undefined;
}
