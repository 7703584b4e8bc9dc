// The scenarios that cover a playbook's branches are the smallest that do. A cut goes wrong on others: more rows, or none.
import type { Scenario } from "../../run/scenario.ts";
import type { GivenTest } from "../compare/compare-runs.ts";
import { type Path, valuesAt, withAnotherRow, withValue } from "../generate/scenarios/paths.ts";
import type { Trial } from "../generate/scenarios/trial.ts";

/** Gives each kind of variant for the first few scenarios that it applies to. */
export function variantMaker(): (trial: Trial) => GivenTest[] {
  const made = new Map<string, number>();
  const isWanted = ({ name }: GivenTest) => (made.set(name, (made.get(name) ?? 0) + 1).get(name) ?? 0) <= TIMES;
  return (trial) => [...variantsOf(trial)].filter(isWanted);
}

const TIMES = 3;

function* variantsOf(trial: Trial): Iterable<GivenTest> {
  const { scenario, calls, run } = trial;
  const read = trial.readings().flatMap(({ datapath }) => [trial.pathOf(datapath) ?? []]);
  const paths = [...new Map(read.map((path) => [String(path), path])).values()].filter(
    (path) => valuesAt(scenario, path).length > 0,
  );
  const listOf = (path: Path) => path.slice(0, path.lastIndexOf("*"));
  const lists = new Map(paths.flatMap((path) => (path.includes("*") ? [[listOf(path).join("."), path]] : [])));
  for (const [list, path] of lists) {
    const longer = withAnotherRow(scenario, path);
    if (!longer) continue;
    const withOtherValue = (given: Scenario, one: Path) => {
      const [value] = valuesAt(given, longer.inRow(one));
      const isInList = listOf(one).join(".") === list && typeof value === "string";
      return isInList ? withValue(given, longer.inRow(one), `${value}2`) : given;
    };
    yield { name: `with ${list} twice`, given: longer.scenario };
    yield { name: `with another of ${list}`, given: paths.reduce(withOtherValue, longer.scenario) };
    yield { name: `with no ${list}`, given: withValue(scenario, listOf(path), []) };
  }
  for (const path of paths.filter(([field, , part]) => field !== "container" && part !== "status"))
    yield { name: `without ${path.join(".")}`, given: withValue(scenario, path, null) };
  for (const block of calls.keys())
    yield { name: `but ${block} fails`, given: trial.set(scenario, ["mocks", block, "status"], "failed") };
  if (run.parallel) yield { name: "with results in reverse order", given: { ...scenario, order: "reversed" } };
}
