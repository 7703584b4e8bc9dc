// Times are milliseconds since 1970, and a time with no zone is in UTC.

export const DEFAULT_NOW = "2027-01-01T00:00:00Z";

const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[-+]\d\d:?\d\d)?)?$/;

/** NaN for anything but an ISO 8601 time. */
export function timeOf(text: unknown): number {
  const [, day, time = "00:00", zone = "Z"] = ISO.exec(String(text)) ?? [];
  return day ? Date.parse(`${day}T${time}${zone}`) : Number.NaN;
}

/** As SOAR's records spell it, with microseconds. */
export function timestamp(time: number): string {
  return new Date(time).toISOString().replace("Z", "000Z");
}
