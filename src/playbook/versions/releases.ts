// SOAR's releases, and the schema that each one's editor writes.

export const OLDEST_SCHEMA = "5.0.3";
export const NEWEST_SCHEMA = "5.0.24";

export interface Release {
  version: string;
  schema: string;
  python: string;
}

export const RELEASES: Release[] = (
  [
    ["5.0.1.66250", "5.0.3", "3"],
    ["5.1.0.70187", "5.0.4", "3"],
    ["5.2.1.78411", "5.0.5", "3"],
    ["5.3.1.84890", "5.0.6", "3"],
    ["5.3.5.97812", "5.0.8", "3"],
    ["5.4.0.101028", "5.0.8", "3"],
    ["5.5.0.108488", "5.0.8", "3"],
    ["6.0.0.114895", "5.0.9", "3"],
    ["6.0.2.127725", "5.0.10", "3"],
    ["6.1.1.211", "5.0.10", "3"],
    ["6.2.1.305", "5.0.11", "3"],
    ["6.2.2.123", "5.0.12", "3"],
    ["6.3.1.176", "5.0.15", "3"],
    ["6.4.0.85", "5.0.17", "3.9"],
    ["6.4.1.361", "5.0.20", "3.9"],
    ["7.0.0.198", "5.0.22", "3.13"],
    ["7.1.0.225", "5.0.23", "3.13"],
  ] as const
).map(([version, schema, python]) => ({ version, schema, python }));

export const NEWEST_RELEASE = RELEASES.at(-1) as Release;

/** N for `5.0.N`; later lines of schemas sort above every one of those. */
export function schemaLevel(schema: string): number {
  const [major = 0, minor = 0, patch = 0] = schema.split(".").map(Number);
  return (major - 5) * 1e6 + minor * 1e3 + patch;
}

export function isKnownSchema(schema: string): boolean {
  return schemaLevel(schema) >= schemaLevel(OLDEST_SCHEMA) && schemaLevel(schema) <= schemaLevel(NEWEST_SCHEMA);
}

/** Takes `6.2`, `6.2.1`, a full build number, or a schema such as `5.0.11`. */
export function findRelease(name: string): Release | undefined {
  const line = `${name.split(".").slice(0, 2).join(".")}.`;
  const patchOf = (version: string) => Number(version.split(".")[2] ?? Number.POSITIVE_INFINITY);
  const sameLine = RELEASES.filter(({ version }) => version.startsWith(line));
  const known =
    RELEASES.findLast(({ schema }) => schema === name) ??
    sameLine.find(({ version }) => patchOf(version) >= patchOf(name)) ??
    sameLine.at(-1) ??
    // A later SOAR opens what the newest known one saves.
    (/^(7\.[1-9]\d*|[89](\.\d+)?)(\.\d+)*$/.test(name) ? NEWEST_RELEASE : undefined);
  return known && sameLine.includes(known) && /^\d+(\.\d+){3}$/.test(name) ? { ...known, version: name } : known;
}

/** The release that wrote a schema, or the last one before it. */
export function releaseWith(schema: string): Release {
  return RELEASES.findLast((release) => schemaLevel(release.schema) <= schemaLevel(schema)) ?? (RELEASES[0] as Release);
}
