// The filters that lists of containers and of runs share: a period, and several statuses.
import * as z from "zod";
import { InputError } from "../../platform/errors.ts";
import { typedTime } from "../../platform/time.ts";
import type { Conditions } from "../../soar/filters.ts";
import { filter } from "../soar-fields.ts";

export const period = {
  since: filter.describe("Such as 24h, 7d or an ISO time."),
  until: filter.describe("Like since."),
};

/** `field` is the time that says when a record began. */
export function periodConditions(field: string, { since, until }: { since?: string; until?: string }): Conditions {
  const now = Date.now();
  const iso = (text: string | undefined, name: string) => text && new Date(typedTime(text, name, now)).toISOString();
  const [start, end] = [iso(since, "since"), iso(until, "until")];
  if (start && end && start > end) throw new InputError(`since (${start}) must be before until (${end}).`);
  return { [`${field}__gte`]: start, [`${field}__lte`]: end };
}

/** A list, or one text with commas. */
export const statuses = z
  .union([z.string(), z.array(z.string())])
  .transform((given) => [given].flat().flatMap((text) => text.split(",").flatMap((name) => name.trim() || [])))
  .optional();
