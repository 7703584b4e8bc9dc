// Takes out of a fault's scenario all that the fault does not need.
import { isObject } from "../../platform/json.ts";
import type { Scenario } from "../../run/scenario.ts";
import { type Path, valuesAt, withValue } from "../generate/scenarios/paths.ts";
import type { Trial } from "../generate/scenarios/trial.ts";
import type { Fault } from "./fault.ts";
import type { Survey } from "./survey.ts";

/** For one fault. The largest parts are tried first. */
const MOST_RUNS = 80;

export async function shrunk(start: Trial, { keeps = [], showsIn }: Fault, survey: Survey): Promise<Trial> {
  let smallest = start;
  const waiting = partsOf(start.scenario, []);
  for (let runs = 0, path = waiting.shift(); path && runs < MOST_RUNS; path = waiting.shift()) {
    const here = path;
    const overlapping = keeps.filter((kept) =>
      kept.every((step, at) => at >= here.length || step === "*" || step === here[at]),
    );
    // Of the artifacts that a mishap is about, the fields may go.
    const isKept = overlapping.some((kept) => kept.length >= here.length || kept[0] !== "artifacts");
    if (!isKept) {
      runs += 1;
      const trial = await survey.run(without(smallest.scenario, path));
      if (trial && troubleIn(trial).every((one) => troubleIn(start).includes(one)) && (await showsIn?.(trial))) {
        smallest = trial;
        continue;
      }
    }
    waiting.push(...partsOf(smallest.scenario, path));
  }
  return smallest;
}

/** Rows stay, so that the paths of the others do. */
function partsOf(scenario: Scenario, path: Path): Path[] {
  const [value] = valuesAt(scenario, path);
  if (Array.isArray(value)) return value.flatMap((_, at) => partsOf(scenario, [...path, at]));
  return isObject(value) ? Object.keys(value).map((key) => [...path, key]) : [];
}

function without(scenario: Scenario, path: Path): Scenario {
  const { [String(path.at(-1))]: _, ...rest } = Object(valuesAt(scenario, path.slice(0, -1))[0]);
  return withValue(scenario, path.slice(0, -1), rest);
}

/** A smaller scenario must not bring troubles of its own, which would hide the cause. */
function troubleIn(trial: Trial): string[] {
  return [
    ...trial.events("exception").map(({ block, type }) => `${block} ${type}`),
    ...trial.run.prompts.flatMap(({ block, status }) => (status === "expired" ? block : [])),
  ];
}
