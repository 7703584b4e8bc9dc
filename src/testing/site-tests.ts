// The tests that a site shows. It gets their names and verdicts, and none of their data.
import { basename } from "node:path";
import type { Member } from "../project/inventory/members.ts";
import type { Tested } from "../project/site/source.ts";
import { RUN_LIMITS } from "../run/limits.ts";
import { type RunnerContext, withRunner } from "../run/with-runner.ts";
import type { SourceContext } from "../sources/context.ts";
import { runSuites, type SuiteResult } from "./run-suites.ts";
import { findSuites, pairKey, type Suite } from "./select.ts";

/** By the path of each member that has tests. Python starts only if there is one to run. */
export async function testsOf(
  members: Member[],
  runs: boolean,
  context: SourceContext & RunnerContext,
): Promise<Map<string, Tested>> {
  const { workspace } = context;
  const paths = members.flatMap(({ pair, path }) => (pair.origin === "disk" ? path : []));
  const suites = paths.length > 0 ? findSuites(paths, workspace) : [];
  const options = { seconds: RUN_LIMITS.seconds, lines: true };
  const ran =
    runs && suites.length > 0 && (await withRunner(context, (runner) => runSuites(suites, runner, context, options)));
  const tested = ran ? ran.playbooks.map(ofResult) : suites.map(ofSuite);
  const byKey = new Map(suites.map(({ path }, at) => [pairKey(path, workspace), tested[at]]));
  return new Map(
    paths.flatMap((path) => {
      const own = byKey.get(pairKey(path, workspace));
      return own ? [[path, own]] : [];
    }),
  );
}

function ofSuite({ tests, failures }: Suite): Tested {
  const cases = tests.map(({ name, file }) => ({ name, file: basename(file), status: "not run" as const }));
  return { cases, isBroken: failures.length > 0 };
}

function ofResult({ tests, message, coverage }: SuiteResult): Tested {
  return {
    cases: tests.map(({ name, file, status }) => ({ name, file: basename(file), status })),
    isBroken: message !== undefined || tests.some(({ status }) => status === "error"),
    coverage,
    missed: { blocks: coverage.blocks.missed, branches: coverage.branches.missed },
  };
}
