// What an instance held under a name before.
import { InputError, OutsideError } from "../platform/errors.ts";
import { HttpError } from "../platform/http.ts";
import { listRevisions } from "../soar/revisions.ts";
import { repoPathOf } from "../sources/instance.ts";
import { download, type InstanceCopy, restTypeOf } from "../sources/playbook-or-function.ts";
import type { Sync } from "./sync.ts";

/** Each costs a request, and a rollback is to be found among the last saves. */
const MOST_REVISIONS = 20;

export class PastRevisions {
  private readonly downloads = new Map<number, Promise<InstanceCopy | undefined>>();

  constructor(
    private readonly sync: Sync,
    private readonly current: InstanceCopy,
  ) {
    this.downloads.set(current.id, Promise.resolve(current));
  }

  /** Undefined if the instance no longer has it, or it cannot be read. */
  get(id: number): Promise<InstanceCopy | undefined> {
    const type = restTypeOf(this.current);
    const remote = { type, id, name: this.current.name, path: `soar:${repoPathOf(type, String(id))}` };
    const copy = this.downloads.get(id) ?? download(this.sync.soar, remote).catch(unlessMissing);
    this.downloads.set(id, copy);
    return copy;
  }

  /** Oldest first. SOAR lists none of a function, and some releases none of a playbook. */
  async recent(): Promise<InstanceCopy[]> {
    const { current, sync } = this;
    const rows = current.kind === "function" ? [] : await listRevisions(sync.soar, current.name, sync.repository.id);
    const ids = rows.map(({ id }) => id).filter((id) => id < current.id);
    const copies = await Promise.all(
      ids
        .sort((a, b) => a - b)
        .slice(-MOST_REVISIONS)
        .map((id) => this.get(id)),
    );
    return copies.filter((copy) => copy !== undefined);
  }
}

/** A request that merely failed must not pass for a revision that is not there. */
function unlessMissing(error: unknown): undefined {
  const isMissing =
    error instanceof HttpError
      ? error.status === 400 || error.status === 404
      : error instanceof InputError || error instanceof OutsideError;
  if (!isMissing) throw error;
  return undefined;
}
