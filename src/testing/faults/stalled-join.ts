// A join that was reached, and waits for a block that never started.
import { listed } from "../../lint/wording.ts";
import type { Trial } from "../generate/scenarios/trial.ts";
import { restsOnStaleMock } from "./evidence.ts";
import type { BadDay, Fault } from "./fault.ts";
import type { Survey } from "./survey.ts";

/** After an exception, much does not run. And SOAR calls `on_finish` with or without its join. */
function stallsIn(trial: Trial) {
  const { stalled, exception } = trial.run;
  return (exception ? [] : stalled).flatMap(({ kind, block }) => {
    const event = trial.events("join").findLast((one) => one.block === block);
    const missing = event?.waitingFor.filter((name) => !trial.calls.has(name)) ?? [];
    return kind === "join" && event && missing.length > 0 && block !== "on_finish" ? { block, missing, event } : [];
  });
}

export function* stalledJoins({ usualDays, badDays, all }: Survey): Generator<Fault> {
  const days: (BadDay | { trial: Trial; when?: undefined })[] = [...badDays, ...usualDays.map((trial) => ({ trial }))];
  for (const day of days)
    for (const { block, missing, event } of stallsIn(day.trial)) {
      if (day.when && (!day.usual.run.blocks.includes(block) || restsOnStaleMock(day, event))) continue;
      // What no scenario started may only have lacked the right data.
      const canStart = missing.every((name) => all.some(({ calls }) => calls.has(name)));
      if (!canStart) continue;
      yield {
        rule: "stalled-join",
        block,
        message: `${day.when ?? "on one path"}, its join waits for ${listed(missing)}, which never ran, so the run ends without it; mark what may be skipped as not required in the join's settings`,
        repeats: { rules: ["join-never-opens", "join-behind-filter", "unknown-wait"] },
        isGuess: true,
        trial: day.trial,
        keeps: day.when ? [day.path] : [],
        showsIn: (other) => stallsIn(other).some((one) => one.block === block && `${one.missing}` === `${missing}`),
      };
    }
}
