// Runs one playbook or custom function on good days and bad, and gives each fault with its smallest scenario.
import { listed } from "../../lint/wording.ts";
import { Graph } from "../../playbook/graph.ts";
import type { Runner } from "../../run/runner.ts";
import type { Scenario } from "../../run/scenario.ts";
import { type CoverageReport, CoverageTally } from "../coverage.ts";
import { effectsOf } from "../effects.ts";
import { type Playable, searchScenarios } from "../generate/named-scenarios.ts";
import { Secrets } from "../generate/secrets.ts";
import { containedCleanRows } from "./contains-clean-row.ts";
import { emptyOutputs } from "./empty-output.ts";
import type { Fault } from "./fault.ts";
import { nonesInNotes } from "./none-in-note.ts";
import { nonesToActions } from "./none-to-action.ts";
import { unfinishedRuns } from "./not-run.ts";
import { orderDependencies } from "./order-dependent.ts";
import { exceptions } from "./raises-exception.ts";
import { shrunk } from "./shrink.ts";
import { stalledJoins } from "./stalled-join.ts";
import { Survey } from "./survey.ts";
import { unapprovedContainment } from "./unapproved-containment.ts";

const KINDS: ((survey: Survey) => Iterable<Fault> | AsyncIterable<Fault>)[] = [
  exceptions,
  stalledJoins,
  nonesToActions,
  nonesInNotes,
  emptyOutputs,
  unapprovedContainment,
  containedCleanRows,
  orderDependencies,
  unfinishedRuns,
];

/** It holds no run, so that those of many playbooks fit in memory. */
export type ShownFault = Pick<Fault, "rule" | "block" | "line" | "message" | "repeats" | "isGuess"> & {
  /** Left out if it holds a secret. */
  scenario?: Scenario;
};

export interface Examined {
  faults: ShownFault[];
  ran?: { scenarios: number; blocks: CoverageReport["blocks"] };
}

export async function findFaults(playable: Playable, runner: Runner): Promise<Examined> {
  const { program, loaded } = playable;
  const secrets = new Secrets();
  const graph = loaded?.kind === "playbook" ? new Graph(loaded.playbook) : undefined;
  const survey = new Survey(program, graph, runner, await searchScenarios(playable, runner, secrets));
  await survey.tryMishaps();
  const found = new Map<string, Fault>();
  for (const kind of KINDS)
    for await (const fault of kind(survey)) {
      // A block has one finding of a kind, but for each line that raises and each output.
      const key = `${fault.rule} ${fault.block} ${fault.rule === "empty-output" ? fault.message : fault.line}`;
      if (!found.has(key)) found.set(key, fault);
    }
  const tally = new CoverageTally(program);
  for (const { run } of survey.all) tally.add(run.coverage[0]);
  const ran = { scenarios: survey.all.length, blocks: tally.report().blocks };

  const faults: ShownFault[] = [];
  for (const fault of oneForEachCause([...found.values()])) {
    const { rule, block, line, message, messageWithoutValues = message, repeats } = fault;
    const trial = fault.trial && (await shrunk(fault.trial, fault, (scenario) => survey.run(scenario)));
    if (trial) secrets.learnFromData(effectsOf(trial.run, trial.scenario), trial.scenario);
    faults.push({
      ...{ rule, block, line, repeats },
      message: secrets.isIn([message, trial?.run.exception?.message]) ? messageWithoutValues : message,
      isGuess: fault.isGuess || trial?.run.assumed.some(({ id }) => id !== "after-exception"),
      scenario: trial && secrets.allows(trial.scenario) ? trial.scenario : undefined,
    });
  }
  return { faults, ran };
}

function oneForEachCause(faults: Fault[]): Fault[] {
  return faults.flatMap((fault) => {
    const [first, ...others] = faults.filter(
      ({ rule, cause }) => cause && rule === fault.rule && cause === fault.cause,
    );
    if (others.length === 0) return fault;
    const blocks = listed(others.map(({ block }) => String(block)));
    return fault === first ? { ...fault, message: `${fault.message} (also for ${blocks})` } : [];
  });
}
