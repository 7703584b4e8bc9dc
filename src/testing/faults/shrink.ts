// Takes out of a fault's scenario all that the fault does not need.
import { isDeepStrictEqual } from "node:util";
import type { Scenario } from "../../run/scenario.ts";
import { type Path, valuesAt, withValue } from "../generate/scenarios/paths.ts";
import type { Trial } from "../generate/scenarios/trial.ts";
import type { Fault } from "./fault.ts";

/** For one fault. */
const MOST_RUNS = 120;

/** A test that a scenario has what this one has at some paths. */
export function keeping(scenario: Scenario, ...paths: Path[]): (other: Scenario) => boolean {
  return (other) => paths.every((path) => isDeepStrictEqual(valuesAt(other, path), valuesAt(scenario, path)));
}

export async function shrunk(
  start: Trial,
  { fits, showsIn }: Fault,
  run: (scenario: Scenario) => Promise<Trial | undefined>,
): Promise<Trial> {
  let smallest = start;
  let runs = 0;
  const troubles = troublesOf(start);
  const partAt = (path: Path) => valuesAt(smallest.scenario, path)[0];
  const keysAt = (path: Path): Path => {
    const part = partAt(path);
    // The last rows go first, so that the others keep their places.
    if (Array.isArray(part)) return [...part.keys()].reverse();
    return typeof part === "object" && part ? Object.keys(part) : [];
  };
  /** The message speaks of a mock that this run never came to. */
  const skipsTheCause = ({ scenario, run }: Trial) =>
    run.unused_mocks.some((name) => {
      const { [name]: _, ...mocks } = scenario.mocks ?? {};
      return fits?.({ ...scenario, mocks }) === false;
    });
  const shrink = async (path: Path) => {
    for (const key of keysAt(path)) {
      const part = partAt(path);
      const { [key]: _, ...rest } = Object(part);
      // An empty list is a mishap of its own, and the place of an answer says which question it is for.
      if (Array.isArray(part) && (part.length === 1 || path.at(-1) === "answers")) break;
      const scenario = withValue(smallest.scenario, path, Array.isArray(part) ? Object.values(rest) : rest);
      const trial = fits?.(scenario) !== false && ++runs <= MOST_RUNS && (await run(scenario));
      if (!trial || skipsTheCause(trial) || troublesOf(trial).some((one) => !troubles.includes(one))) continue;
      if (await showsIn?.(trial)) smallest = trial;
    }
    for (const key of keysAt(path)) await shrink([...path, key]);
  };
  await shrink([]);
  return smallest;
}

/** A smaller scenario must not bring troubles of its own, which would hide the cause. */
function troublesOf(trial: Trial): string[] {
  return [
    ...trial.events("exception").map(({ block, type }) => `${block} ${type}`),
    ...trial.run.prompts.flatMap(({ block, status }) => (status === "expired" ? block : [])),
  ];
}
