// A join that was reached, and waits for a block that never started.
import { listed } from "../../lint/wording.ts";
import type { Trial } from "../generate/scenarios/trial.ts";
import { restsOnStaleMock } from "./evidence.ts";
import type { BadDay, Fault } from "./fault.ts";
import type { Survey } from "./survey.ts";

/** After an exception, much does not run. A block may have run all the same, as `on_finish` always does. */
function stallsIn(trial: Trial) {
  const { stalled, exception, blocks } = trial.run;
  return (exception ? [] : stalled).flatMap(({ kind, block }) => {
    const event = trial.events("join").findLast((one) => one.block === block);
    const missing = event?.waitingFor.filter((name) => !trial.calls.has(name)) ?? [];
    return kind === "join" && event && missing.length > 0 && !blocks.includes(block) ? { block, missing, event } : [];
  });
}

export function* stalledJoins({ usualDays, badDays, all }: Survey): Generator<Fault> {
  const days: (BadDay | { trial: Trial; when?: undefined })[] = [...badDays, ...usualDays.map((trial) => ({ trial }))];
  for (const day of days)
    for (const { block, missing, event } of stallsIn(day.trial)) {
      if (
        day.when &&
        (day.isUnlikely || day.raises || !day.usual.run.blocks.includes(block) || restsOnStaleMock(day, event))
      )
        continue;
      // What no scenario started may only have lacked the right data.
      const canStart = missing.every((name) => all.some(({ calls }) => calls.has(name)));
      if (!canStart) continue;
      const causeIn = (trial: Trial) => day.when ?? turnAwayFrom(missing[0] as string, trial, all);
      yield {
        rule: "stalled-join",
        block,
        message: `${causeIn(day.trial)}, its join waits for ${listed(missing)}, which never ran, so the run ends without it; mark what may be skipped as not required in the join's settings`,
        repeats: { rules: ["join-never-opens", "join-behind-filter", "unknown-wait"] },
        isGuess: true,
        trial: day.trial,
        fits: day.when ? day.isIn : undefined,
        showsIn: (other) =>
          causeIn(other) === causeIn(day.trial) &&
          stallsIn(other).some((one) => one.block === block && `${one.missing}` === `${missing}`),
      };
    }
}

/** The last test before the missing block that went another way than in a run that reached it. */
function turnAwayFrom(missing: string, trial: Trial, all: Trial[]): string {
  const outcomes = (one: Trial, block: string) =>
    `${one.events("condition").flatMap((test) => (test.block === block ? test.holds : []))}`;
  const other = all.find(({ calls }) => calls.has(missing)) as Trial;
  const turn = other.run.blocks
    .slice(0, other.run.blocks.indexOf(missing))
    .findLast((block) => trial.run.blocks.includes(block) && outcomes(trial, block) !== outcomes(other, block));
  return turn ? `when ${turn} goes another way` : "on one path";
}
