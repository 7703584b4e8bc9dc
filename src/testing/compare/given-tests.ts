// The scenarios that a repository's own tests give to a playbook.
import { Mistakes } from "../../author/mistakes.ts";
import type { Workspace } from "../../platform/workspace.ts";
import type { Pair } from "../../sources/pair.ts";
import { findSuites, homeOf, pairKey } from "../select.ts";
import type { WrittenTest } from "../test-file.ts";
import type { GivenTest } from "./compare-runs.ts";

/** It reads each repository's test files once, however many playbooks it is asked about. */
export function testFinder(workspace: Workspace): (pair: Pair) => GivenTest[] {
  const byHome = new Map<string, Map<string, WrittenTest[]>>();
  const testsIn = (home: string) =>
    new Map(findSuites([home], workspace).map(({ path, tests }) => [pairKey(path, workspace), tests]));

  return ({ json, python }) => {
    const path = (python ?? json)?.path ?? "";
    if (!workspace.exists(path)) return [];
    const home = homeOf(path, workspace);
    const tests = byHome.get(home) ?? testsIn(home);
    byHome.set(home, tests);
    return (tests.get(pairKey(path, workspace)) ?? []).flatMap(givenBy);
  };
}

/** One with a mistake is left to `test`, which reports it. */
function givenBy({ name, read }: WrittenTest): GivenTest[] {
  try {
    return [{ name, given: read().given ?? {} }];
  } catch (error) {
    if (error instanceof Mistakes) return [];
    throw error;
  }
}
