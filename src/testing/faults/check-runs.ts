// The runs of `check --run`, for many playbooks in one Python process.
import type { Instance } from "../../lint/live/instance.ts";
import { failureOf, pathAndName } from "../../project/batch.ts";
import type { Runs } from "../../project/check.ts";
import { Programs } from "../../project/programs.ts";
import type { Runner } from "../../run/runner.ts";
import type { SourceContext } from "../../sources/context.ts";
import { loadPair } from "../../sources/load.ts";
import type { Pair } from "../../sources/pair.ts";
import { inTurn } from "../generate/in-turn.ts";
import { rulesReporting } from "./as-rules.ts";
import { type Examined, findFaults } from "./find-faults.ts";
import { notRun } from "./not-run.ts";

/** `instance` says what the apps' results look like. */
export async function runForFaults(
  pairs: Pair[],
  runner: Runner,
  context: SourceContext,
  instance?: Instance,
): Promise<Map<Pair, Runs>> {
  const programs = new Programs(context);
  const archived = pairs.filter(({ origin }) => origin === "archive");
  const examine = async (pair: Pair): Promise<Examined> => {
    try {
      const loaded = loadPair(pair);
      const program = loaded && (await programs.of(pair, archived));
      if (program) return await findFaults({ program, loaded, instance }, runner);
      return { faults: [notRun("its Python has nothing to call")] };
    } catch (error) {
      context.signal?.throwIfAborted();
      const { message, bug } = failureOf(error, pair.path);
      if (bug) throw error;
      return { faults: [notRun(message)] };
    }
  };
  const jobs = pairs.map((pair) => async () => ({ ...pathAndName(pair), pair, ...(await examine(pair)) }));
  const examined = await inTurn(jobs, context);
  return new Map(
    examined.map(({ pair, faults, ran }) => [pair, { ran, rules: (said) => rulesReporting(faults, said) }]),
  );
}
