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
    const loaded = loadPair(pair);
    const program = loaded && (await programs.of(pair, archived));
    return program
      ? findFaults({ program, loaded, instance }, runner)
      : { faults: [notRun("it has no Python to call")] };
  };
  const jobs = pairs.map((pair) => async () => ({
    ...pathAndName(pair),
    pair,
    runs: await examine(pair).then(runsOf, failedRuns),
  }));
  return new Map((await inTurn(jobs, context)).map(({ pair, runs }) => [pair, runs]));
}

function runsOf({ faults, ran }: Examined): Runs {
  return { ran, rules: (said) => rulesReporting(faults, said) };
}

/** A crash of ours is thrown again when its playbook is checked, which makes it that playbook's error alone. */
function failedRuns(error: unknown): Runs {
  const { message, bug } = failureOf(error);
  if (!bug) return runsOf({ faults: [notRun(message)] });
  return {
    rules() {
      throw error;
    },
  };
}
