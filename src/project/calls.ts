// What calls what, across the files of a repository. Custom code counts as much as blocks do.
import { posix } from "node:path";
import type { Call } from "../analysis/callees.ts";
import { calleesOf } from "../analysis/calls.ts";
import { ExitCode, exitCodeOf } from "../platform/errors.ts";
import { splitReference } from "../refactor/named-settings.ts";
import { type Loaded, loadPair } from "../sources/load.ts";
import type { Pair } from "../sources/pair.ts";

/** The custom functions, then the playbooks, that one calls. With no `repository`, a call means the caller's own. */
export function callsFrom(loaded: Loaded): (Omit<Call, "repository"> & { repository?: string })[] {
  const { functions, playbooks } = calleesOf(
    loaded.kind === "playbook" ? loaded.playbook : undefined,
    loaded.python ?? "",
  );
  const split = (kind: Call["kind"], callee: string) => ({ kind, ...splitReference(callee) });
  return [
    ...[...functions].map((name) => split("function", name)),
    ...[...playbooks].map((name) => split("playbook", name)),
  ];
}

/** Those of some pairs that call one of these names, in whatever repository or folder. What cannot be read calls nothing. */
export function callersOf(names: Set<string>, pairs: Pair[]): Pair[] {
  if (names.size === 0) return [];
  return pairs.filter((pair) => {
    try {
      const loaded = loadPair(pair);
      return loaded && callsFrom(loaded).some(({ name }) => names.has(posix.basename(name).normalize()));
    } catch (error) {
      // A crash counts, so that whoever reads the pair next meets it and reports it.
      return exitCodeOf(error) === ExitCode.bug;
    }
  });
}
