// How the stand-in console applies a `FilterInput`.
import { type JsonObject, valueAt } from "../../platform/json.ts";

type Comparison = { value?: unknown; values?: unknown[] } & Partial<Record<"start" | "end", number | string>> &
  Partial<Record<"startInclusive" | "endInclusive", boolean>>;

export type Filter = { fieldId: string; isNegated?: boolean } & JsonObject;

/** Each filter field's place in a record. A real console knows more of them. */
const same = (names: string) => Object.fromEntries(names.split(" ").map((name) => [name, name]));
const under = (parent: string, names: string) =>
  Object.fromEntries(
    names.split(" ").map((name) => [parent + name.replace(/^./, (c) => c.toUpperCase()), `${parent}.${name}`]),
  );

const SHARED = { ...same("id severity status detectedAt analystVerdict"), ...under("assignee", "fullName") };
const FINDINGS = {
  ...SHARED,
  ...same("name lastSeenAt product vendor"),
  ...under("asset", "id name type category"),
  accountId: "scope.account.id",
  siteId: "scope.site.id",
};

export const FILTER_FIELDS = {
  alerts: {
    ...SHARED,
    ...same("description createdAt storylineId"),
    ...under("assignee", "userId"),
    alertName: "name",
    alertNoteExists: "noteExists",
  },
  vulnerabilities: {
    ...FINDINGS,
    ...under("cve", "id exploitedInTheWild kevAvailable"),
    ...under("software", "name version fixVersion type vendor"),
  },
  misconfigurations: { ...FINDINGS, ...same("environment mitigable"), secretValidity: "evidence.secret.valid" },
};

export function predicateOf({ fieldId, isNegated = false, ...rest }: Filter, fields: Record<string, string>) {
  const path = Object.hasOwn(fields, fieldId) ? fields[fieldId] : undefined;
  if (!path) throw new Error(`Field ${fieldId} does not exist or not supported for FILTER API call`);
  const [chosen, ...others] = Object.entries(rest).filter(([, comparison]) => comparison !== null);
  if (!chosen || others.length > 0) throw new Error(`The filter on ${fieldId} must hold exactly one comparison`);
  return (record: JsonObject) => holds(chosen[0], chosen[1] as Comparison, valueAt(record, path) ?? null) !== isNegated;
}

function holds(key: string, comparison: Comparison, actual: unknown): boolean {
  const { value, values = [value], start, end, startInclusive = true, endInclusive = true } = comparison;
  if (key.startsWith("match"))
    return values.some((text) =>
      String(actual ?? "")
        .toLowerCase()
        .includes(String(text).toLowerCase()),
    );
  if (!key.endsWith("Range")) return values.some((wanted) => String(wanted) === String(actual));
  if (actual === null) return false;
  const number = BigInt(key === "dateTimeRange" ? Date.parse(String(actual)) : String(actual));
  return (
    (start === undefined || number >= BigInt(start) + (startInclusive ? 0n : 1n)) &&
    (end === undefined || number <= BigInt(end) - (endInclusive ? 0n : 1n))
  );
}
