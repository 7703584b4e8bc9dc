// Runs one version's scenario on the other. Mocks go by the names of blocks, which may have changed.
import type { Program } from "../../run/program.ts";
import type { Runner } from "../../run/runner.ts";
import { Trial } from "../generate/scenarios/trial.ts";

interface Call {
  block: string;
  /** The action, child or function. */
  what: string;
  /** With all that it was passed. */
  whole: string;
}

/** In the order in which they were made, since a later one may depend on an earlier one's mock. */
function callsIn({ all }: Trial): Call[] {
  return all.flatMap(({ block, ...one }) => {
    if (one.event !== "action" && one.event !== "prompt" && one.event !== "call") return [];
    return {
      block,
      what: "action" in one ? one.action : "name" in one ? one.name : one.event,
      whole: JSON.stringify(one),
    };
  });
}

/** Each run goes one renamed block further, since a block shows what it calls only once it has been reached. */
export async function carriedOver(home: Trial, program: Program, runner: Runner): Promise<Trial> {
  const known = new Map(Object.entries(home.scenario.mocks ?? {}));
  const mocks = new Map(known);
  const unpaired = new Set(callsIn(home));
  const paired = new Set<string>();
  for (;;) {
    const scenario = { ...home.scenario, mocks: Object.fromEntries(mocks) };
    const trial = new Trial(scenario, await runner.run(program, scenario));
    const strays = (trial.run.mistakes ?? []).flatMap(({ path: [field, name] }) =>
      field === "mocks" ? String(name) : [],
    );
    let hasChanged = strays.filter((name) => mocks.delete(name)).length > 0;
    for (const { block, what, whole } of hasChanged ? [] : callsIn(trial)) {
      if (paired.has(block)) continue;
      const alike = [...unpaired].filter((call) => call.what === what);
      const renamed = alike.filter((call) => !Object.hasOwn(program.functions, call.block));
      const twin =
        alike.find((call) => call.block === block) ?? renamed.find((call) => call.whole === whole) ?? renamed[0];
      if (!twin) continue;
      paired.add(block);
      for (const call of unpaired) if (call.block === twin.block) unpaired.delete(call);
      const mock = known.get(twin.block);
      if (!mock || twin.block === block) continue;
      mocks.set(block, mock);
      hasChanged = true;
      // What follows may have run only for want of this mock.
      break;
    }
    if (!hasChanged) return trial;
  }
}
