// Splunk's ways to write a moment. All figures are seconds.

const DAY = 86_400;

/** Each unit's spellings, and its shortest and longest length. */
const UNITS: [RegExp, shortest: number, longest: number][] = [
  [/^[umcd]s$/, 0, 0.1],
  [/^(s|secs?|seconds?)$/, 1, 1],
  [/^(m|mins?|minutes?)$/, 60, 60],
  [/^(h|hrs?|hours?)$/, 3600, 3600],
  [/^(d|days?)$/, DAY, DAY],
  [/^(w[0-7]?|weeks?)$/, 7 * DAY, 7 * DAY],
  [/^(mon|months?)$/, 28 * DAY, 31 * DAY],
  [/^(q|qtrs?|quarters?)$/, 89 * DAY, 92 * DAY],
  [/^(y|yrs?|years?)$/, 365 * DAY, 366 * DAY],
];

const US_DATE = /^(\d\d?)\/(\d\d?)\/(\d{4})(?:[: ](\d\d?):(\d\d?)(?::(\d\d?))?)?$/;
const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?$/;

/** How far before `now` a time can lie, or undefined if it is no time. A date with no zone is taken as UTC. */
export function ageOf(time: string, now: number): number | undefined {
  if (time === "now" || time === "now()") return 0;
  if (/^[-+@]/.test(time)) return relativeAge(time);
  const moment = /^\d+(\.\d+)?$/.test(time) ? Number(time) : millisecondsOf(time) / 1000;
  return Number.isNaN(moment) ? undefined : now - moment;
}

/**
 * The worst case over all dates, so that a verdict holds on any day and for a saved search too.
 * Up to a day of snapping is forgiven, because `-30d@d` is how everyone writes "the last 30 days".
 */
function relativeAge(time: string): number | undefined {
  let offsets = 0;
  let snaps = 0;
  for (const step of time.split(/(?=[-+@])/)) {
    const [, sign, amount, unit = amount ? "s" : ""] = /^([-+@])(\d{0,12})([a-z]+\d?)?$/.exec(step) ?? [];
    const [, shortest, longest] = UNITS.find(([spellings]) => spellings.test(unit)) ?? [];
    if (shortest === undefined || longest === undefined) return undefined;
    const length = Number(amount || 1) * (sign === "+" ? -shortest : longest);
    if (sign === "@") snaps += Math.max(length, longest);
    else offsets += length;
  }
  return offsets + Math.max(0, snaps - DAY);
}

function millisecondsOf(time: string): number {
  const us = US_DATE.exec(time);
  if (us) {
    const [month, day, year, hour, minute, second] = us.slice(1).map((part = "0") => part.padStart(2, "0"));
    return Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}Z`);
  }
  const iso = ISO_DATE.exec(time);
  if (!iso) return Number.NaN;
  return Date.parse(time.replace(" ", "T") + (iso[1] || !time.includes(":") ? "" : "Z"));
}
