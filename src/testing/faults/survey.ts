// The runs of one playbook that faults are looked for in: its usual days, which take every branch, and its bad ones.
import type { Graph } from "../../playbook/graph.ts";
import type { Program } from "../../run/program.ts";
import type { RunResult } from "../../run/result.ts";
import type { Runner } from "../../run/runner.ts";
import { type Scenario, scenario as scenarioSchema } from "../../run/scenario.ts";
import { filled, type Subject } from "../generate/scenarios/fill.ts";
import { type Found, hitsLimit, LIMITS } from "../generate/scenarios/find.ts";
import { leavesOf } from "../generate/scenarios/paths.ts";
import { Trial } from "../generate/scenarios/trial.ts";
import { textOf } from "./evidence.ts";
import type { BadDay } from "./fault.ts";
import { mishapsOf } from "./mishaps.ts";

/** A mishap is tried on this many of the paths that it bears on. */
const PATHS_PER_MISHAP = 4;

export class Survey {
  readonly subject: Subject;
  /** A few that take every branch, those in which least goes wrong first. */
  readonly usualDays: Trial[];
  /** Every run of the search that had all the data that it looked for. */
  readonly fullDays: Trial[];
  readonly badDays: BadDay[] = [];
  /** The first run that soarctl could not finish. */
  unfinished?: RunResult;
  private readonly trials = new Map<string, Trial | undefined>();
  private timeouts = 0;

  constructor(
    readonly program: Program,
    readonly graph: Graph | undefined,
    private readonly runner: Runner,
    found: Found,
  ) {
    this.subject = found.subject;
    this.unfinished = found.unfinished;
    for (const { trial } of found.candidates) this.trials.set(JSON.stringify(trial.scenario), trial);
    this.fullDays = found.candidates.flatMap(({ trial, isFull }) => (isFull ? trial : []));
    this.usualDays = found.scenarios
      .flatMap(({ trial, isFull }) => (isFull ? trial : []))
      .sort((a, b) => troublesIn(a) - troublesIn(b));
  }

  /** Every run so far that came to its end. */
  get all(): Trial[] {
    return [...this.trials.values()].filter((trial) => trial !== undefined);
  }

  async tryMishaps(): Promise<void> {
    const tries = new Map<string, number>();
    for (const usual of this.usualDays)
      for (const { scenario, ...mishap } of mishapsOf(usual, this.subject)) {
        const tried = tries.get(mishap.when) ?? 0;
        if (tried >= PATHS_PER_MISHAP) continue;
        tries.set(mishap.when, tried + 1);
        // Filling would give a value back the shape that the code expects.
        const unfilled = mishap.raises && (await this.run(scenario));
        const raised = unfilled?.run.exception;
        const trial = raised && mishap.raises?.test(textOf(raised)) ? unfilled : await this.runFilled(scenario, usual);
        if (trial && trial !== usual) this.badDays.push({ ...mishap, trial, usual });
      }
  }

  /** Undefined if the run could not be finished. */
  async run(scenario: Scenario): Promise<Trial | undefined> {
    const text = JSON.stringify(scenario);
    if (this.trials.has(text)) return this.trials.get(text);
    if (this.timeouts >= LIMITS.timeouts || !scenarioSchema.safeParse(scenario).success) return undefined;
    const run = await this.runner.run(this.program, scenario, { lines: true, isTrial: true });
    if (run.status === "error" && !run.mistakes) this.unfinished ??= run;
    if (hitsLimit(run)) this.timeouts += 1;
    const trial = run.status === "error" ? undefined : new Trial(scenario, run, this.subject.functions);
    this.trials.set(text, trial);
    return trial;
  }

  /** A change may lead to blocks that need data of their own. What ran for real in `usual` stays real. */
  async runFilled(start: Scenario, usual: Trial): Promise<Trial | undefined> {
    for (let scenario = start, fills = 0; fills < LIMITS.fills; fills += 1) {
      const trial = await this.run(scenario);
      if (!trial) break;
      const { mocks, ...rest } = filled(trial, this.subject);
      const kept = Object.entries(mocks ?? {}).filter(
        ([block]) => start.mocks?.[block] || !usual.isReal(["mocks", block]),
      );
      scenario = { ...trial.scenario, ...rest, ...(kept.length > 0 && { mocks: Object.fromEntries(kept) }) };
      if (JSON.stringify(scenario) === JSON.stringify(trial.scenario)) return trial;
    }
    return undefined;
  }
}

export function troublesIn({ scenario, run }: Trial): number {
  const isTrouble = ([path, value]: [unknown[], unknown]) =>
    value === null || value === "failed" || path.at(-1) === "timeout";
  return [...leavesOf(scenario)].filter(isTrouble).length + Number(run.exception !== null);
}
