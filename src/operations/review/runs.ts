// The part of `diff` that runs both versions.
import type { Context } from "../../gate/operation.ts";
import { count, firstFew } from "../../platform/text.ts";
import type { Compared, Versions } from "../../project/compare.ts";
import type { RunComparison } from "../../testing/compare/compare-runs.ts";

const UNTRIED_SHOWN = 8;

type RunsOf = (compared: Compared) => Promise<RunComparison | undefined>;
type WithRuns = Partial<RunComparison> & { changes: { block?: string | null }[] };

/** Without `run`, nothing is loaded or started. */
export async function withRuns<Result>(
  input: Versions & { run?: boolean },
  context: Context,
  work: (runsOf: RunsOf) => Promise<Result>,
): Promise<Result> {
  if (!input.run) return work(async () => undefined);
  const { withRunner } = await import("../../run/with-runner.ts");
  const { versionRunner } = await import("../../testing/compare/versions.ts");
  return withRunner(context, (runner) => work(versionRunner(input, runner, context)));
}

/** Each scenario is named once, above its effects. */
export function runLines(result: WithRuns): string[] {
  const effects = (result.differences ?? []).flatMap(({ name, effects }) => [
    `run "${name}"`,
    ...effects.map((one) => `  ${one}`),
  ]);
  return [
    ...effects,
    ...runStatements({ ...result, differences: [] }).map(({ subject, message }) => `${subject}: ${message}`),
  ];
}

export function runStatements({ runs, differences = [], scenarios = 0, coverage, reason, changes }: WithRuns) {
  const statement = (subject: string, message: string) => ({ subject, message, lines: [] });
  const shown = differences.flatMap(({ name, effects }) => effects.map((effect) => statement(`run "${name}"`, effect)));
  if (runs === undefined) return [];
  if (runs === "unknown") return [statement("runs", `unknown. ${reason}`)];
  const shares = Object.entries(coverage ?? {}).flatMap(([kind, { covered, total }]) =>
    total > 0 ? `${covered} of ${total} ${kind}` : [],
  );
  const reach = shares.length > 0 ? `, which reach ${shares.join(" and ")}` : "";
  // "No difference" says nothing of a change that no scenario came to.
  const changed = new Set(changes.map(({ block }) => block));
  const untried = (coverage?.blocks.missed ?? []).filter((name) => changed.has(name)).map((name) => `\`${name}\``);
  const gap = untried.length > 0 ? `, but not the changed ${firstFew(untried, UNTRIED_SHOWN)}` : "";
  const verdict = runs === "same" ? "no difference was found" : "different";
  return [
    ...shown,
    statement(
      "runs",
      scenarios === 0 ? "the same code was not run" : `${verdict} in ${count(scenarios, "scenario")}${reach}${gap}`,
    ),
  ];
}
