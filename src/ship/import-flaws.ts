// SOAR answers an import with success even when what it stored cannot be used. Only the record says so.
import type { Row, SoarClient } from "../soar/client.ts";
import { where } from "../soar/filters.ts";
import { listCurrent } from "../soar/find.ts";
import type { PlaybookOrFunction } from "../sources/playbook-or-function.ts";

export interface Flaw {
  status: "draft" | "invalid" | "raced";
  message: string;
}

/** A file that calls itself a draft is expected to become one. */
export function flawOf(item: PlaybookOrFunction, { draft_mode, passed_validation }: Row): Flaw | undefined {
  if ((item.kind === "playbook" ? item.playbook : item.document).draft_mode === true) return undefined;
  // SOAR says this of every function, its own included.
  const failed = passed_validation === false && item.kind !== "function";
  if (draft_mode !== true)
    return failed
      ? { status: "invalid", message: "it landed, but failed SOAR's validation; open it in the editor to see why" }
      : undefined;
  const why = failed ? " that failed its validation" : "";
  const next =
    item.kind === "function"
      ? "open it in the editor to see why"
      : "see that it has coa.python_version, coa.schema and coa.version, or open it in the editor";
  return { status: "draft", message: `SOAR keeps it as a draft${why}, so it cannot be used; ${next}` };
}

/** The playbooks of a repository that are drafts, by id. */
export async function draftsIn(soar: SoarClient, repository: Row): Promise<Map<number, Row>> {
  const rows = await listCurrent(soar, "playbook", where({ scm: repository.id, draft_mode: true }));
  return new Map(rows.map((row) => [row.id, row]));
}
