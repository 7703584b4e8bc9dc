// Times are milliseconds since 1970, and a time with no zone is in UTC.
import type { JsonObject } from "../../platform/json.ts";

export const DEFAULT_NOW = "2027-01-01T00:00:00Z";

const TIME_FIELDS = ["create_time", "start_time", "open_time", "due_time", "close_time", "end_time"];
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

/** In seconds east of UTC. Undefined for a zone that does not exist. */
export function utcOffset(timeZone: string, time: number): number | undefined {
  try {
    const text = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).format(time);
    const [, sign = "+", hours = 0, minutes = 0] = /GMT([-+])(\d+):(\d+)/.exec(text) ?? [];
    return Number(`${sign}1`) * (Number(hours) * 3600 + Number(minutes) * 60);
  } catch {
    return undefined;
  }
}

/** A playbook's own container comes straight from the database, which spells times another way than REST does. */
export function withDatabaseTimes(container: JsonObject): JsonObject {
  const spelt = { ...container };
  for (const field of TIME_FIELDS) {
    const time = container[field];
    if (typeof time === "string") spelt[field] = time.replace(/^([\d-]{10})T([\d:.]+)Z$/, "$1 $2+00");
  }
  return spelt;
}
