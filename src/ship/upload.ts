// The one way that a playbook or custom function is written to an instance: sent once, then read back.
import type { Change } from "../diff/change.ts";
import { diffVersions } from "../diff/diff.ts";
import { describeError, InputError, OutsideError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { HttpError } from "../platform/http.ts";
import type { Row, SoarClient } from "../soar/client.ts";
import { listRevisions } from "../soar/revisions.ts";
import { remotesIn } from "../sources/instance.ts";
import {
  archiveOf,
  download,
  fingerprintOf,
  type InstanceCopy,
  type PlaybookOrFunction,
  restTypeOf,
} from "../sources/playbook-or-function.ts";
import { type Flaw, flawOf } from "./import-flaws.ts";

/** The instance may or may not have taken the write. */
export class UnconfirmedError extends OutsideError {}

export function assertWritable({ name, read_only }: Row): void {
  if (read_only) throw new InputError(`The repository ${name} is read-only. Choose another.`);
}

/** What a repository holds now under an item's name. */
export async function downloadCurrent(
  soar: SoarClient,
  repository: Row,
  item: PlaybookOrFunction,
): Promise<InstanceCopy | undefined> {
  const [remote] = await remotesIn(soar, repository, { type: restTypeOf(item), name: item.name });
  return remote && download(soar, remote);
}

export interface Replacement {
  item: PlaybookOrFunction;
  /** What the caller saw on the instance, and agreed to replace. */
  replaced?: InstanceCopy;
}

/** `altered` is whatever behaviour SOAR did not keep. */
export async function upload(
  soar: SoarClient,
  repository: Row,
  { item, replaced }: Replacement,
  remark: (text: string) => void,
): Promise<{ onInstance: InstanceCopy; altered: Change[]; flaw?: Flaw }> {
  const isSame = (a: PlaybookOrFunction | undefined, b: PlaybookOrFunction | undefined) =>
    (a && fingerprintOf(a)) === (b && fingerprintOf(b));
  // SOAR has no conditional write, so the best that can be done is to look just before.
  if (!isSame(await downloadCurrent(soar, repository, item), replaced))
    throw new OutsideError(`${item.name} was saved on the instance a moment ago, so it was not replaced. Try again.`);

  const type = restTypeOf(item);
  // The two endpoints are known to take the repository in different forms.
  const target = type === "playbook" ? { scm_id: repository.id } : { scm: repository.name };
  const body = { [type]: archiveOf(item).toString("base64"), ...target, force: replaced !== undefined };
  const lost = await soar.post(`import_${type}`, body).then(() => undefined, unlessRefused);
  // After a lost answer too: reading back tells whether the write landed, without sending it twice.
  const unread = (error: unknown) => {
    throw (
      lost ?? new UnconfirmedError(`${item.name} was imported, but could not be read back: ${describeError(error)}`)
    );
  };
  const onInstance = await downloadCurrent(soar, repository, item).catch(unread);
  if (lost && !isSame(onInstance, item)) throw lost;
  if (!onInstance || (isSame(onInstance, replaced) && !isSame(onInstance, item))) {
    const next =
      type === "playbook" ? "Look at it in SOAR." : "It may have been kept as a draft that failed validation.";
    throw new OutsideError(`SOAR accepted ${item.name}, but does not hold it. ${next}`);
  }
  if (replaced?.active && !onInstance.active)
    remark(`${item.name} was active, and the import left it inactive. Activate it again.`);
  const [row, raced] = await Promise.all([
    soar.get(`${type}/${onInstance.id}`),
    raceOf(soar, repository, replaced, onInstance),
  ]).catch(unread);
  const flaw = flawOf(item, row);
  const altered = flaw ? [] : diffVersions(item, onInstance).changes.filter(({ impact }) => impact === "behaviour");
  return { onInstance, altered, flaw: raced ?? flaw };
}

/** A save between the last look and the import cannot be stopped, but it shows among the revisions. */
async function raceOf(
  soar: SoarClient,
  repository: Row,
  before: InstanceCopy | undefined,
  after: InstanceCopy,
): Promise<Flaw | undefined> {
  if (!before || after.kind === "function") return undefined;
  const between = (await listRevisions(soar, after.name, repository.id)).findLast(
    ({ id }) => id > before.id && id < after.id,
  );
  if (!between) return undefined;
  return {
    status: "raced",
    message: hint`it landed on top of a save made that same moment; bring that back with \`soarctl merge soar:${before.id} soar:${after.id} soar:${between.id} --out FILE.json\``,
  };
}

/** Rethrows SOAR's own no. After a timeout, a dropped connection or a proxy's error, the write may still have been made. */
function unlessRefused(error: unknown): UnconfirmedError {
  if (error instanceof HttpError && error.kind !== "bad_response" && (error.status ?? Number.NaN) <= 500) throw error;
  return new UnconfirmedError(describeError(error));
}
