export const SEVERITIES = ["informational", "low", "medium", "high", "critical"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** The records that one call may know of. Whoever reads one asks here, and reports one outside as missing. */
export class Scope {
  /** Undefined allows every label; an empty list allows none. */
  readonly labels?: string[];
  /** Undefined allows every severity. A custom one ranks lowest, so it is never in this list. */
  readonly severities?: string[];

  /** The labels of the records that it has allowed, and whether it has refused any. */
  readonly labelsSeen = new Set<string>();
  hasRefused = false;

  /** A label must be in every list that is given. */
  constructor(labelLists: (string[] | undefined)[] = [], minSeverity?: Severity) {
    const [first, ...others] = labelLists.filter((list) => list !== undefined);
    this.labels = first?.filter((label) => others.every((list) => list.includes(label)));
    this.severities = minSeverity && SEVERITIES.slice(SEVERITIES.indexOf(minSeverity));
  }

  get isLimited(): boolean {
    return this.labels !== undefined || this.severities !== undefined;
  }

  allows({ label, severity }: { label?: string | null; severity?: string | null }): boolean {
    const isAllowed =
      (this.labels?.includes(label ?? "") ?? true) &&
      (this.severities?.includes(severity?.toLowerCase() ?? "") ?? true);
    if (isAllowed) this.labelsSeen.add(label ?? "");
    else this.hasRefused = true;
    return isAllowed;
  }
}
