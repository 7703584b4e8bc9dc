// Finds a few scenarios that take every branch of a playbook: run, give it what it looked for, vary that, and run again.
import type { Program } from "../../../run/program.ts";
import type { RunResult } from "../../../run/result.ts";
import type { Runner } from "../../../run/runner.ts";
import { type Scenario, scenario as scenarioSchema } from "../../../run/scenario.ts";
import { reachableBlocks } from "../../coverage.ts";
import { usesIn } from "./code-uses.ts";
import { type Candidate, fewest } from "./fewest.ts";
import { type DeclaredInput, filled, type Subject } from "./fill.ts";
import { GOALS, goalsOf, needsRows } from "./goals.ts";
import { Trial } from "./trial.ts";
import { type Variation, variationsOf } from "./variations.ts";

export interface SearchOptions {
  /** The time limit of one run. */
  seconds?: number;
  inputs?: DeclaredInput[];
  callableOf?: Subject["callableOf"];
  /** Whether a scenario may be used at all. */
  allows?(scenario: Scenario): boolean;
}

export interface Found {
  /** Empty if no run came to its end. */
  scenarios: Candidate[];
  /** All that were tried. */
  candidates: Candidate[];
  subject: Subject;
  /** The first run that soarctl could not finish, if any. */
  unfinished?: RunResult;
}

/** The search is limited by counts and never by the clock, so that it repeats exactly. */
export const LIMITS = { runs: 150, runsPerBlock: 15, idleRuns: 40, fills: 25, triesOfOneChange: 3, timeouts: 2 };

export const hitsLimit = ({ status, message = "" }: RunResult) => status === "error" && /\blimit\b/.test(message);

export function findScenarios(program: Program, runner: Runner, options: SearchOptions = {}): Promise<Found> {
  return new Search(program, runner, options).run();
}

class Search {
  private readonly subject: Subject;
  private readonly candidates: Candidate[] = [];
  private readonly tried = new Set<string>();
  private readonly paths = new Set<string>();
  private readonly tries = new Map<string, number>();
  private readonly met = new Set<string>();
  private readonly metWithoutRaising = new Set<string>();
  /** The variations that aim at something, and the rest. */
  private readonly aimed: Variation[] = [];
  private readonly spare: Variation[] = [];
  private unfinished?: RunResult;
  private timeouts = 0;
  private idleRuns = 0;

  constructor(
    private readonly program: Program,
    private readonly runner: Runner,
    private readonly options: SearchOptions,
  ) {
    this.subject = {
      code: program,
      functions: usesIn(program),
      inputs: options.inputs ?? [],
      callableOf: options.callableOf,
    };
  }

  async run(): Promise<Found> {
    const reachable = reachableBlocks(this.program);
    const wanted = reachable.flatMap(({ block, branches }) => [
      GOALS.block(block),
      ...branches.map((at) => GOALS.branch(block, at)),
    ]);
    const runs = LIMITS.runs + LIMITS.runsPerBlock * reachable.length;
    await this.explore({});
    while (this.tried.size < runs && this.timeouts < LIMITS.timeouts) {
      if (this.idleRuns >= LIMITS.idleRuns && !this.turnToRows()) break;
      const variation =
        this.nextAimed() ?? (wanted.every((goal) => this.met.has(goal)) ? undefined : this.spare.shift());
      if (!variation) break;
      const scenario = variation.make();
      if (scenario) await this.explore(scenario);
    }
    const { candidates, subject, unfinished } = this;
    return { scenarios: fewest(candidates), candidates, subject, unfinished };
  }

  /** When one row leads no further, only the variations that add another are still tried. */
  private turnToRows(): boolean {
    const waiting = this.aimed.splice(0).filter(({ aims }) => aims.some(needsRows));
    this.aimed.push(...waiting.filter(({ key }) => !this.tries.has(key)));
    this.spare.length = 0;
    return this.aimed.length > 0;
  }

  private nextAimed(): Variation | undefined {
    for (let variation = this.aimed.shift(); variation; variation = this.aimed.shift()) {
      const tries = this.tries.get(variation.key) ?? 0;
      if (tries < LIMITS.triesOfOneChange && variation.aims.some((goal) => !this.metWithoutRaising.has(goal))) {
        this.tries.set(variation.key, tries + 1);
        return variation;
      }
      this.spare.push(variation);
    }
    return undefined;
  }

  /** Runs a scenario until it has all that its run looks for, and queues its variations if it went a new way. */
  private async explore(start: Scenario): Promise<void> {
    const before = this.met.size + this.metWithoutRaising.size;
    let last: Candidate | undefined;
    for (let scenario = start, fills = 0; fills < LIMITS.fills; fills += 1) {
      const trial = await this.attempt(scenario);
      if (!trial) break;
      scenario = filled(trial, this.subject);
      const isFull = JSON.stringify(scenario) === JSON.stringify(trial.scenario);
      last = { trial, goals: goalsOf(trial), isFull };
      this.candidates.push(last);
      if (isFull) break;
    }
    if (!last) return;
    const { trial, goals } = last;
    for (const goal of goals) {
      this.met.add(goal);
      if (!trial.run.exception) this.metWithoutRaising.add(goal);
    }
    const isProgress = this.met.size + this.metWithoutRaising.size > before;
    const path = [...goals].join();
    if (isProgress) {
      this.idleRuns = 0;
      // A second row would stay in all that follows from it, so it waits for what one row can reach.
      const variations = variationsOf(trial, this.subject);
      this.aimed.unshift(...variations.filter(({ aims }) => !aims.some(needsRows)));
      this.aimed.push(...variations.filter(({ aims }) => aims.some(needsRows)));
    } else if (!this.paths.has(path)) this.spare.push(...variationsOf(trial, this.subject));
    this.paths.add(path);
  }

  private async attempt(scenario: Scenario): Promise<Trial | undefined> {
    const text = JSON.stringify(scenario);
    if (this.tried.has(text) || !scenarioSchema.safeParse(scenario).success) return undefined;
    if (this.options.allows?.(scenario) === false) return undefined;
    this.tried.add(text);
    this.idleRuns += 1;
    const run = await this.runner.run(this.program, scenario, {
      seconds: this.options.seconds,
      lines: true,
      isTrial: true,
    });
    if (run.status !== "error") return new Trial(scenario, run, this.subject.functions);
    this.unfinished ??= run;
    if (hitsLimit(run)) this.timeouts += 1;
    return undefined;
  }
}
