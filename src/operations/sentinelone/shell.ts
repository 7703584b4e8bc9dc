// What a person at a shell gets beyond the tools' own parameters: short filters, and every page at once.
import * as z from "zod";
import type { Context } from "../../gate/operation.ts";
import { InputError } from "../../platform/errors.ts";
import { ServiceError } from "../../sentinelone/errors.ts";
import type { Services } from "../../sentinelone/service.ts";

const MAX_RECORDS = 100_000;

export const all = z.boolean().optional().describe("Follow every page.");
export const since = z
  .string()
  .optional()
  .describe("From this time: an age such as 24h or 7d, a date, or an ISO time.");
export const until = z.string().optional().describe("Up to this time.");
export const where = z
  .array(z.string())
  .optional()
  .describe("A filter: FIELD=A,B for any of these, FIELD!=A,B for none, or FIELD~TEXT for part of the text.");

export interface Condition {
  field: string;
  operator: "=" | "!=" | "~";
  values: string[] | boolean[];
}

export function conditionOf(text: string): Condition {
  const [, field, operator, rest] = /^\s*(\w+)\s*(=|!=|~)\s*(.+)$/.exec(text) ?? [];
  if (!field || !rest) throw new InputError(`--where: "${text}" must look like severity=HIGH,CRITICAL or name~laptop.`);
  if (operator === "~") return { field, operator, values: [rest] };
  const values = rest === "true" || rest === "false" ? [rest === "true"] : rest.split(",").map((value) => value.trim());
  return { field, operator: operator as Condition["operator"], values };
}

interface Pager<Page, Position> {
  read(services: Services, position: Position | undefined): Promise<Page>;
  next(page: Page): Position | undefined;
  size(page: Page): number;
}

/** At a shell each page has a deadline of its own, so that a long list is not mistaken for a stalled one. */
export async function everyPage<Page, Position>(services: Services, context: Context, pager: Pager<Page, Position>) {
  const pages: Page[] = [];
  const seen = new Set<Position>();
  for (let position: Position | undefined, records = 0; records <= MAX_RECORDS; ) {
    const page = await pager.read(context.shell ? services.renewed() : services, position);
    pages.push(page);
    records += Math.max(1, pager.size(page));
    position = pager.next(page);
    if (position === undefined) return pages;
    if (seen.has(position)) throw new ServiceError("upstream_error", "SentinelOne keeps sending the same page.");
    seen.add(position);
    context.progress(records);
  }
  throw new InputError(`There are more than ${MAX_RECORDS} records. Narrow the list with --where or --since.`);
}
