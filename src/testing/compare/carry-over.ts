// Runs one version's scenario on the other. Mocks go by the names of blocks and callees, which may have changed.
import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../../platform/json.ts";
import type { Code, Program } from "../../run/program.ts";
import type { Runner } from "../../run/runner.ts";
import type { Answer, Scenario } from "../../run/scenario.ts";
import { namesBelow } from "../../run/scenario-names.ts";
import type { Trial } from "../generate/scenarios/trial.ts";
import { type Renaming, type RenamingOf, renamedAnswer, withKeys } from "./renamed-callees.ts";
import { trialOf } from "./trial-of.ts";

interface Call {
  /** The same for each time that one call in the code is made. */
  id: string;
  block: string;
  /** Code may name an action otherwise than its block. */
  name: string;
  depth: number;
  kind: "action" | "prompt" | Code["kind"];
  /** The action, child or function. */
  what: string;
  /** All that it was passed. */
  sets: JsonObject[];
}

/** The call in the first version that a call in the other stands for. */
interface Twin {
  call: Call;
  renaming?: Renaming;
}

type Mock = Answer | Answer[];

/** In the order in which they were made, since a later one may depend on an earlier one's mock. */
function callsIn({ run }: Trial): Call[] {
  return run.trace.flatMap(({ playbook, block, depth, events }) =>
    events.flatMap((one): Call[] => {
      const name = one.event === "action" ? one.name : block;
      const place = { id: JSON.stringify([playbook, block, name]), block, name, depth };
      if (one.event === "call") return [{ ...place, kind: one.kind, what: one.name, sets: one.inputs }];
      if (one.event === "prompt") return [{ ...place, kind: "prompt", what: "", sets: [{ ...one }] }];
      if (one.event !== "action") return [];
      const sets = one.parameters.map(({ context: _, ...set }) => set);
      return [{ ...place, kind: "action", what: one.action, sets: [{ assets: one.assets }, ...sets] }];
    }),
  );
}

/**
 * Blocks that make the very same call can be told apart only by their names or by their order, and either may have
 * changed. `agrees` says whether a guess gave a run like the first.
 */
export async function carriedOver(
  home: Trial,
  program: Program,
  runner: Runner,
  renamingOf: RenamingOf,
  agrees: (carried: Trial) => boolean,
): Promise<Trial> {
  const byName = new Carrier(home, program, renamingOf, true);
  const first = await byName.run(runner);
  if (!byName.hasGuessed || agrees(first)) return first;
  const second = await new Carrier(home, program, renamingOf, false).run(runner);
  return second.run.status !== "error" && agrees(second) ? second : first;
}

class Carrier {
  /** Whether a name decided between calls that are the same. */
  hasGuessed = false;
  private readonly known: Map<string, Mock>;
  private readonly mocks: Map<string, Mock>;
  private readonly paired = new Set<string>();
  private readonly newNames = new Map<string, string>();
  private unpaired: Call[];

  constructor(
    private readonly home: Trial,
    private readonly program: Program,
    private readonly renamingOf: RenamingOf,
    private readonly trustsNames: boolean,
  ) {
    this.known = new Map(Object.entries(home.scenario.mocks ?? {}));
    this.mocks = new Map(this.known);
    this.unpaired = callsIn(home);
  }

  /** Each run goes one renamed block further, since a block shows what it calls only once it has been reached. */
  async run(runner: Runner): Promise<Trial> {
    for (;;) {
      const scenario = this.scenario();
      const trial = await trialOf(this.program, scenario, runner);
      const strays = (trial.run.mistakes ?? []).flatMap(({ path: [field, name] }) =>
        field === "mocks" ? String(name) : [],
      );
      if (strays.filter((name) => this.mocks.delete(name)).length > 0) continue;
      // What follows a change may have run only for want of it.
      const changes = (call: Call) => this.pair(call) && !isDeepStrictEqual(this.scenario(), scenario);
      if (!callsIn(trial).some(changes)) return trial;
    }
  }

  private scenario(): Scenario {
    const scenario = { ...this.home.scenario, mocks: Object.fromEntries(this.mocks) };
    if (!Array.isArray(scenario.order)) return scenario;
    const { blocks } = namesBelow(this.program);
    const order = scenario.order.map((name) => this.newNames.get(name) ?? name).filter((name) => blocks.has(name));
    return { ...scenario, order };
  }

  private pair(call: Call): boolean {
    const twin = this.paired.has(call.id) ? undefined : this.twinOf(call);
    if (!twin) return false;
    this.paired.add(call.id);
    this.unpaired = this.unpaired.filter(({ id }) => id !== twin.call.id);
    this.newNames.set(twin.call.block, call.block);
    this.takeMocks(call, twin);
    return true;
  }

  /** What a block calls says more than its name, which may have been another block's. */
  private twinOf({ block, name, depth, kind, what, sets }: Call): Twin | undefined {
    const alike = this.unpaired.flatMap((call): Twin[] => {
      if (call.kind !== kind) return [];
      if (kind === "action" || kind === "prompt") return call.what === what ? [{ call }] : [];
      const renaming = this.renamingOf(kind, call.what, what);
      return renaming ? [{ call, renaming }] : [];
    });
    const same = alike.filter(({ call, renaming }) =>
      isDeepStrictEqual(renaming ? call.sets.map((set) => withKeys(set, renaming.inputs)) : call.sets, sets),
    );
    const namesake = (twins: Twin[]) =>
      twins.find(({ call }) => call.block === block && call.name === name) ??
      twins.find(({ call }) => call.block === block);
    const isGone = ({ call }: Twin) => call.depth === depth && !Object.hasOwn(this.program.functions, call.block);
    const [first] = same;
    if (!first) return namesake(alike) ?? alike.find(isGone);
    const twin = (this.trustsNames && (namesake(same) ?? same.find(isGone))) || first;
    this.hasGuessed ||= twin !== first;
    return twin;
  }

  private takeMocks(call: Call, { call: earlier, renaming }: Twin): void {
    const keysOf = ({ name, block, what }: Call) => [name, block, what, what.slice(what.lastIndexOf("/") + 1)];
    const [from, to] = [keysOf(earlier), keysOf(call)];
    // What lies under its new name was meant for the block that had that name.
    for (const key of [call.name, call.block]) if (!from.includes(key)) this.mocks.delete(key);
    const renamed = (answer: Answer) => (renaming ? renamedAnswer(answer, renaming) : answer);
    for (const [at, key] of [...from.entries()].reverse()) {
      const mock = this.known.get(key);
      if (mock) this.mocks.set(to[at] ?? key, Array.isArray(mock) ? mock.map(renamed) : renamed(mock));
    }
  }
}
