import { InputError } from "./errors.ts";

const UNIT_MILLISECONDS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 } as const;
const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** Epoch milliseconds. `Date.parse` alone reads a zoneless time as local, and 30 February as a day in March. */
function readIso(text: string): { time: number; offset?: string } | undefined {
  const [, day, clock = "00:00", seconds = "", zone] = ISO.exec(text.trim()) ?? [];
  const offset = zone
    ?.replace(/^([+-]\d\d):?(\d\d)?$/, (_, hours, minutes = "00") => `${hours}:${minutes}`)
    .toUpperCase();
  const time = Date.parse(`${day}T${clock}${seconds}${offset ?? "Z"}`);
  if (!day || Number.isNaN(time) || !new Date(day).toISOString().startsWith(day)) return undefined;
  return { time, offset };
}

/** Reads a time without a zone as UTC. */
export function isoTime(text: string, name: string): number {
  const read = readIso(text);
  if (!read) throw new InputError(`${name}: "${text}" is not an ISO 8601 time, such as 2026-03-01T09:30:00Z.`);
  return read.time;
}

export function zonedTime(text: string, name: string): number {
  const time = isoTime(text, name);
  if (!readIso(text)?.offset) throw new InputError(`${name}: "${text}" has no zone. Add Z or an offset.`);
  return time;
}

/** A time as people type it: `now`, an age such as `24h`, a date, an ISO time or epoch milliseconds. */
export function typedTime(text: string, name: string, now = Date.now()): number {
  if (text === "now") return now;
  if (/^\d{12,13}$/.test(text)) return Number(text);
  const [, amount, unit] = /^(\d{1,6})([smhdw])$/.exec(text) ?? [];
  const time = unit
    ? now - Number(amount) * UNIT_MILLISECONDS[unit as keyof typeof UNIT_MILLISECONDS]
    : readIso(text)?.time;
  if (time === undefined)
    throw new InputError(`${name}: "${text}" is not a time. Try 30m, 24h, 7d, 2026-03-01 or 2026-03-01T09:30:00Z.`);
  return time;
}

export type Span = Record<"years" | "months" | "weeks" | "days" | "hours" | "minutes" | "seconds", number>;

/** Years and months move along the calendar of the time's own zone, and stop at the end of a shorter month. */
export function shifted(text: string, span: Span, sign: 1 | -1): string {
  const offset = readIso(text)?.offset ?? "Z";
  // Its UTC fields show the clock in that zone.
  const date = new Date(zonedTime(text, "reference_time") - Date.parse(`1970-01-01T00:00${offset}`));
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + sign * (span.years * 12 + span.months) + 1, 0);
  date.setUTCDate(Math.min(day, date.getUTCDate()));
  const { w, d, h, m, s } = UNIT_MILLISECONDS;
  const rest = span.weeks * w + span.days * d + span.hours * h + span.minutes * m + span.seconds * s;
  const result = new Date(date.getTime() + sign * rest);
  if (!(result.getUTCFullYear() >= 1 && result.getUTCFullYear() <= 9999))
    throw new InputError("That offset leaves the years 1 to 9999.");
  return isoOf(result).replace("Z", offset);
}

export function isoOf(date: Date): string {
  return date.toISOString().replace(".000Z", "Z");
}

/** An epoch time in seconds, or in milli-, micro- or nanoseconds, as ISO 8601 with every digit kept. */
export function isoOfEpoch(digits: string): string | undefined {
  const [, seconds, fraction] = /^(\d{10})((?:\d{3}){0,3})$/.exec(digits) ?? [];
  return seconds && new Date(Number(seconds) * 1000).toISOString().replace(".000", fraction ? `.${fraction}` : "");
}
