// Changing a record safely: checks before it, and reading it back afterwards.
import { isDeepStrictEqual } from "node:util";
import { InputError, OutsideError } from "../platform/errors.ts";
import { HttpError } from "../platform/http.ts";
import { isObject } from "../platform/json.ts";
import { unlessStatus } from "./answer.ts";
import type { Fields, Row, SoarClient } from "./client.ts";

export function titleOf(noun: string, { id, name }: Row): string {
  return `${noun} ${id} (${name})`;
}

/** The fields that were given. */
export function changesIn(input: Fields): Fields {
  const changes = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== undefined));
  if (Object.keys(changes).length > 0) return changes;
  throw new InputError(`Nothing to change. Give at least one of: ${Object.keys(input).join(", ")}.`);
}

/** The right name is not told, or the guard would be one more call to make. */
export function assertNamed(noun: string, { id, name }: Row, confirmName: string): void {
  if (String(name).trim() !== confirmName.trim())
    throw new InputError(
      `"${confirmName}" is not the name of ${noun} ${id}, so nothing was deleted. Check that it is the one you mean.`,
    );
}

/** SOAR reports success for fields that it drops, so an update is done only once it has been read back. */
export function assertApplied(title: string, stored: Fields, expected: Fields): void {
  const ignored = Object.keys(expected).filter(
    (field) => !isDeepStrictEqual(comparable(stored[field], field), comparable(expected[field], field)),
  );
  if (ignored.length === 0) return;
  const applied = Object.keys(expected).filter((field) => !ignored.includes(field));
  const partly = applied.length > 0 ? ` It did store: ${applied.join(", ")}.` : "";
  throw new OutsideError(
    `SOAR reported success, but ${title} does not hold what was sent for: ${ignored.join(", ")}.${partly} Read it again, and make the change in SOAR itself.`,
  );
}

/** Empty, null and absent are all the same to SOAR, and tags have no order. */
function comparable(value: unknown, field?: string): unknown {
  if (Array.isArray(value))
    return field === "tags" ? [...new Set(value)].sort() : value.map((item) => comparable(item));
  if (!isObject(value)) return String(value ?? "").trim();
  const entries = Object.entries(value).map(([key, item]) => [key, comparable(item)]);
  return Object.fromEntries(entries.filter(([, item]) => item !== ""));
}

/** SOAR replaces an object whole, so the changes are laid over what it holds. Null removes a key. */
export function mergedFields(stored: unknown, changes: Fields | undefined): Fields | undefined {
  if (!changes) return undefined;
  const entries = Object.entries({ ...(isObject(stored) && stored), ...changes });
  return Object.fromEntries(entries.filter(([key]) => changes[key] !== null));
}

type Term = "container_status" | "severity";

/** The instance's own spelling of statuses or severities. A user who may not list them has them passed on unchecked. */
export async function knownNames(soar: SoarClient, type: Term, given: string[] = []): Promise<string[]> {
  const rows = given.length > 0 && (await soar.all(type, { sort: "name" }).catch(unlessStatus(403, 404)));
  if (!rows) return given;
  const names = rows.filter(({ disabled }) => !disabled).map((row) => String(row.name));
  return given.map((name) => {
    const known = names.find((each) => each.toLowerCase() === name.toLowerCase());
    if (known) return known;
    throw new InputError(`This SOAR has no ${type.replace("_", " ")} "${name}". It has: ${names.join(", ")}.`);
  });
}

export async function knownName(soar: SoarClient, type: Term, name?: string): Promise<string | undefined> {
  return name === undefined ? undefined : (await knownNames(soar, type, [name]))[0];
}

export async function deleteRecord(soar: SoarClient, type: string, noun: string, row: Row): Promise<void> {
  await soar.send("DELETE", `${type}/${row.id}`).catch((error) => {
    if (!(error instanceof HttpError) || error.status !== 403) throw error;
    throw new HttpError(error.kind, `${error.message} The ${noun} is still there, to be cleaned up.`, error.status);
  });
}
