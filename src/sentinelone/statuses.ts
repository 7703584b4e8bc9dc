// The console answers a status that it does not have with an empty list, and no error.
import { InputError } from "../platform/errors.ts";
import { type JsonObject, valueAt } from "../platform/json.ts";
import type { Kind } from "./kinds.ts";

const FALSE_POSITIVE = "FALSE_POSITIVE";

/** Takes and gives the console's `FilterInput`. A false positive is a verdict, so it is asked for as one. */
export function withVerdicts(filters: JsonObject[], kind: Kind, remark: (text: string) => void): JsonObject[] {
  return filters.flatMap<JsonObject>((filter) => {
    const { fieldId, isNegated } = filter;
    const values = [valueAt(filter, "stringEqual.value") ?? valueAt(filter, "stringIn.values") ?? []]
      .flat()
      .map(String);
    const among = (field: string, values: string[]) => ({ fieldId: field, isNegated, stringIn: { values } });
    if (fieldId === "analystVerdict" && values.length > 0) return among(fieldId, verdictsFor(values, kind));
    if (fieldId !== "status") return filter;

    const statuses = values.filter((value) => value !== FALSE_POSITIVE);
    // A newer console may have it, so it is still sent.
    for (const unknown of statuses.filter((status) => !kind.statuses.includes(status)))
      remark(`The status "${unknown}" may match nothing. The known ones are ${kind.statuses.join(", ")}.`);
    if (statuses.length === values.length) return filter;
    if (statuses.length > 0 && !isNegated)
      throw new InputError(
        `${FALSE_POSITIVE} is an analystVerdict, not a status, and one search cannot ask for either. Search for each.`,
      );
    remark(`${FALSE_POSITIVE} is not a status, so it was looked for in analystVerdict.`);
    const verdicts = among("analystVerdict", verdictsFor([FALSE_POSITIVE], kind));
    return statuses.length > 0 ? [verdicts, among(fieldId, statuses)] : verdicts;
  });
}

/** An alert's verdict also gives a reason, so `TRUE_POSITIVE` stands for each that starts so. */
function verdictsFor(values: string[], { verdictReasons }: Kind): string[] {
  return values.flatMap((value) => verdictReasons?.get(value)?.map((reason) => `${value}_${reason}`) ?? value);
}
