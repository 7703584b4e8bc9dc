// Finds where None takes the place of a value in what a run sends or writes.
import type { Reading } from "../../run/result.ts";
import { isNone } from "../../run/soar/values.ts";
import type { BlockEvent, Trial } from "../generate/scenarios/trial.ts";
import { eventsBefore, isLike, restsOnStaleMock, skippedProducer } from "./evidence.ts";
import { type BadDay, EMPTY_DATAPATH, type Fault, type Mishap } from "./fault.ts";
import type { Survey } from "./survey.ts";
import { wordsIn, writtenNones } from "./written-nones.ts";

/** A value that leaves the playbook. */
export interface Outlet {
  event: BlockEvent;
  /** Such as "the parameter `url`". */
  subject: string;
  value: unknown;
}

export interface FoundNone extends Outlet {
  fault: Omit<Fault, "rule" | "message">;
  /** Such as "when look_up fails, ". */
  when: string;
  mishap?: Mishap["kind"];
  /** Such as " in place of `artifact:*.cef.url`". Empty if custom code stands between. */
  source: string;
  /** The None is in rows that a filter picked. */
  isFiltered: boolean;
}

const STATIC_RULES = ["prints-none", "joined-wildcard", "untested-prompt", ...EMPTY_DATAPATH];
const SPEAKS_OF_FAILURE = /fail|error/i;

const nonesIn = (value: unknown) => (isNone(value) ? 1 : typeof value === "string" ? wordsIn(value) : 0);

export function* nonesAt(outletsOf: (trial: Trial) => Outlet[], survey: Survey): Generator<FoundNone> {
  const isUnmeant = (outlet: Outlet, trial: Trial) =>
    isNone(outlet.value) ||
    (nonesIn(outlet.value) > 0 &&
      nonesIn(outlet.value) > writtenNones(feedersOf(outlet, trial), survey.program, trial));
  const withNones = (trial: Trial) => outletsOf(trial).filter((outlet) => isUnmeant(outlet, trial));
  const twinsOf = ({ event, subject }: Outlet, trial: Trial) =>
    outletsOf(trial).filter((one) => isLike(event)(one.event) && one.subject === subject);
  const found = (outlet: Outlet, trial: Trial, when: string, reading?: Reading, day?: BadDay): FoundNone => ({
    ...outlet,
    when: `${when}, `,
    mishap: day?.kind,
    source: reading ? ` in place of \`${reading.datapath}\`` : "",
    isFiltered: reading?.datapath.startsWith("filtered-data:") ?? false,
    fault: {
      block: outlet.event.block,
      cause: reading && `${when} ${reading.datapath}`,
      repeats: { rules: STATIC_RULES, blocks: feedersOf(outlet, trial) },
      // How SOAR prints a missing value is known only from reports.
      isGuess: true,
      trial,
      fits: day?.isIn,
      showsIn: (other) =>
        twinsOf(outlet, other).some((twin) => isUnmeant(twin, other) && nonesIn(twin.value) <= nonesIn(outlet.value)) &&
        (!reading || other.readings().some((one) => one.datapath === reading.datapath && one.values.some(isNone))),
    },
  });

  for (const day of survey.badDays.filter(({ isUnlikely, raises }) => !isUnlikely && !raises)) {
    const { trial, usual, when, kind, path } = day;
    for (const outlet of withNones(trial)) {
      const before = twinsOf(outlet, usual);
      if (before.some(({ value }) => nonesIn(value) > 0) || restsOnStaleMock(day, outlet.event)) continue;
      if (kind.endsWith("failure") && !isNone(outlet.value) && reportsFailure(outlet, day, before.length > 0)) continue;
      const reading = emptyReadingsOf(outlet, trial).find(({ datapath }) =>
        path.every((step, at) => step === trial.pathOf(datapath)?.[at]),
      );
      // Code that writes "None" for an empty list means it. A None that came from the data has a reading.
      if (reading || (before.length > 0 && isNone(outlet.value))) yield found(outlet, trial, when, reading, day);
    }
  }
  for (const trial of survey.usualDays)
    for (const outlet of trial.run.exception ? [] : withNones(trial))
      for (const reading of emptyReadingsOf(outlet, trial)) {
        const skipped = skippedProducer(trial, reading, survey.program.functions);
        if (skipped) yield found(outlet, trial, `when ${skipped} does not run`, reading);
      }
}

/** Text that says the action failed, or is written only then, reads what the app gives with a failure. We do not know that. */
function reportsFailure(outlet: Outlet, { trial, path }: BadDay, isUsual: boolean): boolean {
  const { event, value } = outlet;
  if (event.event !== "action" && SPEAKS_OF_FAILURE.test(`${event.block} ${value}`)) return true;
  const feeders = feedersOf(outlet, trial);
  return trial
    .readings()
    .some(
      ({ block, datapath }) =>
        [`${path},status`, `${path},message`].includes(`${trial.pathOf(datapath)}`) &&
        (!isUsual || feeders.includes(block)),
    );
}

/** Its own block, and the formats whose text it holds. */
function feedersOf({ event, value }: Outlet, trial: Trial): string[] {
  const holds = (text: string) => typeof value === "string" && (value.includes(text) || text.includes(value));
  const formats = eventsBefore(trial, event).filter(
    (one) => one.event === "format" && nonesIn(one.text) > 0 && holds(one.text),
  );
  return [event, ...formats].map(({ block }) => block);
}

function emptyReadingsOf(outlet: Outlet, trial: Trial): BlockEvent<"read">[] {
  const feeders = feedersOf(outlet, trial);
  return eventsBefore(trial, outlet.event).flatMap((one) =>
    one.event === "read" && feeders.includes(one.block) && one.values.some(isNone) ? one : [],
  );
}

export function remedyFor({ mishap }: FoundNone): string {
  if (mishap === "failure") return "test the action's status first";
  if (mishap === "child-failure") return "test that the child gave its outputs first";
  if (mishap === "timeout") return "test that the prompt was answered first";
  if (mishap === "other-artifact") return "filter the artifacts first, or switch on Drop None";
  return "test that there is a value first, or switch on Drop None";
}
