// Setting the severity to medium shows nothing in a case that starts at medium, so such a case starts otherwise.
import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../../platform/json.ts";
import type { Scenario } from "../../run/scenario.ts";
import { listOf } from "../../run/soar/values.ts";
import { effectsOf } from "../effects.ts";
import type { Trial } from "./scenarios/trial.ts";

/** Values that SOAR allows. The fields of one entry go together. */
const STARTS: JsonObject[] = [
  ...["low", "high", "medium"].map((severity) => ({ severity })),
  ...["open", "new", "closed"].map((status) => ({ status })),
  ...["green", "red", "amber", "white"].map((sensitivity) => ({ sensitivity })),
  ...["other", "events"].map((label) => ({ label })),
  ...["default", "case"].map((container_type) => ({ container_type })),
  { owner: "analyst", owner_name: "analyst" },
  { description: "Reported by a user" },
];

/** The scenario, with each such field changed that can be without sending the run another way. */
export async function withVisibleChanges(
  first: Trial,
  attempt: (scenario: Scenario) => Promise<Trial | undefined>,
): Promise<Trial> {
  let trial = first;
  const changes = ({ run, scenario }: Trial, field: string) => Object.hasOwn(effectsOf(run, scenario).container, field);
  const startWith = async (fields: JsonObject, field: string) => {
    const other = await attempt({ ...trial.scenario, container: { ...trial.scenario.container, ...fields } });
    if (other && changes(other, field) && isDeepStrictEqual(pathOf(other), pathOf(first))) trial = other;
  };
  const { fieldsSet = [], tagsRemoved = [] } = first.run.unlisted ?? {};
  for (const fields of STARTS) {
    const [field = ""] = Object.keys(fields);
    if (!fieldsSet.includes(field) || fields[field] === trial.run.container[field]) continue;
    if (!changes(trial, field)) await startWith(fields, field);
  }
  const tags = listOf(first.scenario.container?.tags);
  const absent = tagsRemoved.filter((tag) => !tags.includes(tag));
  if (absent.length > 0) await startWith({ tags: [...tags, ...absent] }, "tags");
  return trial;
}

function pathOf({ run: { status, blocks, coverage, exception }, all }: Trial) {
  const outcomes = all.flatMap((one) => (one.event === "condition" ? one.comparisons.map(({ holds }) => holds) : []));
  return [status, blocks, coverage, exception?.type, outcomes];
}
