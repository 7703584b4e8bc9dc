// What each version of the editor stores in the JSON.
import { RELEASES, schemaLevel } from "./releases.ts";

/** The first schema `5.0.N` that stores each thing. */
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

export function storedBy(schema: string): { stores(feature: Feature): boolean } {
  const level = schemaLevel(schema);
  return { stores: (feature) => level >= FIRST_STORED[feature] };
}

/** The first release with a feature, such as `6.2`. */
export function firstWith(feature: Feature): string | undefined {
  return RELEASES.find(({ schema }) => schemaLevel(schema) >= FIRST_STORED[feature])?.version.slice(0, 3);
}
