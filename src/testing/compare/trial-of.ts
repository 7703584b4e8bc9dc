// One run for a comparison.
import type { Program } from "../../run/program.ts";
import type { Runner } from "../../run/runner.ts";
import type { Scenario } from "../../run/scenario.ts";
import { Trial } from "../generate/scenarios/trial.ts";

/** It records all that the runs of a search do, or the two would seem to differ. */
export async function trialOf(program: Program, scenario: Scenario, runner: Runner): Promise<Trial> {
  return new Trial(scenario, await runner.run(program, scenario, { unlisted: true }));
}
