// What calls what, across the files of a repository. Custom code counts as much as blocks do.
import type { Call } from "../analysis/callees.ts";
import { callsOf } from "../analysis/calls.ts";
import type { Loaded } from "../sources/load.ts";

/** The custom functions, then the playbooks, that one calls. With no `repository`, a call means the caller's own. */
export function callsFrom(loaded: Loaded): (Omit<Call, "repository"> & { repository?: string })[] {
  const { functions, playbooks } = callsOf(
    loaded.kind === "playbook" ? loaded.playbook : undefined,
    loaded.python ?? "",
  );
  const split = (kind: Call["kind"], callee: string) => {
    const [, repository, name = callee] = /^([^/]+)\/(.+)$/s.exec(callee) ?? [];
    return { kind, repository, name };
  };
  return [
    ...[...functions].map((name) => split("function", name)),
    ...[...playbooks].map((name) => split("playbook", name)),
  ];
}
