// SOAR's releases, and the fields that each one's editor stores.
import { type Dialect, schemaLevel } from "../playbook/versions.ts";
import { mistake, unknownName } from "./mistakes.ts";

export interface Release {
  version: string;
  schema: string;
  python: string;
}

const RELEASES: Release[] = (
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

/** Takes `6.2`, `6.2.1`, a full build number, or a schema such as `5.0.11`. */
export function releaseNamed(name: string): Release {
  const line = `${name.split(".").slice(0, 2).join(".")}.`;
  const patchOf = (version: string) => Number(version.split(".")[2] ?? Number.POSITIVE_INFINITY);
  const sameLine = RELEASES.filter(({ version }) => version.startsWith(line));
  const known =
    RELEASES.findLast(({ schema }) => schema === name) ??
    sameLine.find(({ version }) => patchOf(version) >= patchOf(name)) ??
    sameLine.at(-1) ??
    // A later SOAR opens what the newest known one saves.
    (/^(7\.[1-9]\d*|[89](\.\d+)?)(\.\d+)*$/.test(name) ? NEWEST_RELEASE : undefined);
  if (known) return sameLine.includes(known) && /^\d+(\.\d+){3}$/.test(name) ? { ...known, version: name } : known;
  const lines = new Set(RELEASES.map(({ version }) => version.slice(0, 3)));
  throw mistake(unknownName("known SOAR version", name, [...lines].reverse()));
}

/** The first schema `5.0.N` that stores each thing. Differences in the Python are in `playbook/versions.ts`. */
const FIRST_STORED = {
  warnings: 8,
  missionControl: 9,
  loops: 11,
  trigger: 12,
  enterpriseSecurity: 15,
  requiredAnswers: 15,
  blankOptions: 15,
  conditionKeys: 17,
  optionalJoinIds: 23,
  comparisonKeys: 23,
  actionTab: 23,
  externalApprovers: 23,
};

export type Feature = keyof typeof FIRST_STORED;

/** The editor whose nodes are being written or read. */
export interface Editor {
  dialect: Dialect;
  stores(feature: Feature): boolean;
}

export function storedBy(schema: string): Pick<Editor, "stores"> {
  const level = schemaLevel(schema);
  return { stores: (feature) => level >= FIRST_STORED[feature] };
}

/** The release that wrote a schema, or the last one before it. */
export function releaseWith(schema: string): Release {
  return RELEASES.findLast((release) => schemaLevel(release.schema) <= schemaLevel(schema)) ?? (RELEASES[0] as Release);
}

/** The first release with a feature, such as `6.2`. */
export function firstWith(feature: Feature): string | undefined {
  return RELEASES.find(({ schema }) => schemaLevel(schema) >= FIRST_STORED[feature])?.version.slice(0, 3);
}
