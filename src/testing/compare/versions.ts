// From the two versions that `diff` compares to programs that can run, with the tests that the repository has for them.
import { forkPoint, repositoryRoot } from "../../platform/git.ts";
import { failureOf } from "../../project/batch.ts";
import type { Compared, Versions } from "../../project/compare.ts";
import { Programs } from "../../project/programs.ts";
import type { Program } from "../../run/program.ts";
import type { Runner } from "../../run/runner.ts";
import type { SourceContext } from "../../sources/context.ts";
import type { Pair } from "../../sources/pair.ts";
import { compareRuns, type RunComparison, unknown } from "./compare-runs.ts";
import { testFinder } from "./given-tests.ts";

export function versionRunner({ since, staged }: Versions, runner: Runner, context: SourceContext) {
  const [earlier, later] = [new Programs(context), new Programs(context)];
  const testsOf = testFinder(context.workspace);
  const base = since && forkPoint(repositoryRoot(context.workspace.root), since);
  /** What it calls must come from where the branch began, and not from the revision that names that. */
  const atBase = ({ python, ...pair }: Pair): Pair => ({
    ...pair,
    python: python && base ? { ...python, path: base + python.path.slice(python.path.indexOf(":")) } : python,
  });

  return async ({ status, before, after }: Compared): Promise<RunComparison> => {
    if (!before && !after && status === "same") return { runs: "same", scenarios: 0 };
    if (!before || !after) return unknown(`It was ${status}, so there is nothing to compare it with.`);
    let programs: (Program | undefined)[];
    try {
      programs = [
        await earlier.of(atBase(before.pair)),
        await later.of(staged ? { ...after.pair, origin: "disk" } : after.pair),
      ];
    } catch (error) {
      return unknown(failureOf(error).message);
    }
    const [old, now] = programs;
    if (!old || !now) return unknown("One version has no Python to run.");
    // A copy in another folder may lack the functions beside the first, and that is no change to the playbook.
    const side = (own: Program, other: Program): Program => ({
      ...own,
      name: own.kind === "playbook" ? now.name : own.name,
      callee: (kind, reference) => own.callee(kind, reference) ?? other.callee(kind, reference),
    });
    return compareRuns(
      {
        program: side(old, now),
        loaded: before,
        hasBadDays: true,
        tests: before.pair.origin === "disk" ? testsOf(before.pair) : [],
      },
      {
        program: side(now, old),
        loaded: after,
        hasBadDays: true,
        tests: after.pair.origin === "disk" || staged ? testsOf(after.pair) : [],
      },
      runner,
    );
  };
}
