import type { Scoped } from "./facts.ts";

export const SEVERITIES = ["informational", "low", "medium", "high", "critical"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** The records that a caller may know of. */
export class Scope {
  /** Undefined allows every label; an empty list allows none. */
  readonly labels?: string[];
  /** Undefined allows every severity. A custom one ranks lowest, so it is never in this list. */
  readonly severities?: string[];

  /** A label must be in every list that is given. */
  constructor(labelLists: (string[] | undefined)[] = [], minSeverity?: Severity) {
    const [first, ...others] = labelLists.filter((list) => list !== undefined);
    this.labels = first?.filter((label) => others.every((list) => list.includes(label)));
    this.severities = minSeverity && SEVERITIES.slice(SEVERITIES.indexOf(minSeverity));
  }

  get isLimited(): boolean {
    return this.labels !== undefined || this.severities !== undefined;
  }

  allows({ label, severity }: Scoped): boolean {
    return (
      (this.labels?.includes(label ?? "") ?? true) && (this.severities?.includes(severity?.toLowerCase() ?? "") ?? true)
    );
  }
}
