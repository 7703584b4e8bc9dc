// The one way that a playbook or custom function is written to an instance: sent once, then read back.
import type { Change } from "../diff/change.ts";
import { diffVersions } from "../diff/diff.ts";
import { describeError, InputError, OutsideError } from "../platform/errors.ts";
import type { Row, SoarClient } from "../soar/client.ts";
import { remotesIn } from "./instance.ts";
import { archiveOf, fetchItem, fingerprintOf, type Item, type Stored, typeOf } from "./item.ts";

/** The instance may or may not have taken the write. */
export class UnconfirmedError extends OutsideError {}

export function assertWritable({ name, read_only }: Row): void {
  if (read_only) throw new InputError(`The repository ${name} is read-only. Choose another.`);
}

/** What a repository holds now under an item's name. */
export async function storedAs(soar: SoarClient, repository: Row, item: Item): Promise<Stored | undefined> {
  const [remote] = await remotesIn(soar, repository, { type: typeOf(item), name: item.name });
  return remote && fetchItem(soar, remote);
}

/** `replaced` is what the caller saw there and agreed to replace. `altered` is whatever behaviour SOAR did not keep. */
export async function upload(
  soar: SoarClient,
  repository: Row,
  item: Item,
  replaced: Item | undefined,
): Promise<{ stored: Stored; altered: Change[] }> {
  const type = typeOf(item);
  const isAsSeen = (now: Item | undefined) => (now && fingerprintOf(now)) === (replaced && fingerprintOf(replaced));
  // SOAR has no conditional write, so the best that can be done is to look just before.
  if (!isAsSeen(await storedAs(soar, repository, item)))
    throw new OutsideError(`${item.name} was saved on the instance a moment ago, so it was not replaced. Try again.`);

  const body = { [type]: archiveOf(item).toString("base64"), scm_id: repository.id, force: replaced !== undefined };
  const failure = await soar.post(`import_${type}`, body).then(
    () => undefined,
    (error: unknown) => error,
  );
  // After a lost answer too: reading back tells whether the write landed, without sending it twice.
  const stored = await storedAs(soar, repository, item).catch((error) => {
    if (failure) throw wasRefused(failure) ? failure : new UnconfirmedError(describeError(failure));
    throw new UnconfirmedError(`${item.name} was imported, but could not be read back: ${describeError(error)}`);
  });
  const hasLanded = stored && (fingerprintOf(stored) === fingerprintOf(item) || !(failure || isAsSeen(stored)));
  if (stored && hasLanded && !wasRefused(failure))
    return { stored, altered: diffVersions(item, stored).changes.filter(({ impact }) => impact === "behaviour") };
  if (failure) throw wasRefused(failure) ? failure : new UnconfirmedError(describeError(failure));
  const hint = type === "custom_function" ? "It may have been kept as a draft that failed validation." : "";
  throw new OutsideError(`SOAR accepted ${item.name}, but does not hold it. ${hint || "Look at it in SOAR."}`);
}

/** SOAR itself said no. After a timeout, a dropped connection or a proxy's error, the write may still be under way. */
function wasRefused(failure: unknown): boolean {
  const { status, kind } = (failure ?? {}) as { status?: number; kind?: string };
  return status !== undefined && status <= 500 && kind !== "bad_response";
}
