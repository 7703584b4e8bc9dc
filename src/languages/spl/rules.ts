/** What one caller may search. */
export interface SearchRules {
  /** Absent: every command that is known only to read. */
  allowedCommands?: string[];
  deniedCommands: string[];
  /** Commands from apps that the operator vouches for. */
  customCommands: string[];
  /** Each of these three is absent where there is no limit. A name may end in `*`. */
  indexes?: string[];
  lookups?: string[];
  datamodels?: string[];
  requireIndex: boolean;
  forbidWildcardIndex: boolean;
  /** The oldest time that a search may reach, as Splunk writes it. */
  floor: string;
}

/** The search job that a text runs in. */
export interface Job {
  /** Empty for all time. */
  earliest: string;
  /** In seconds since the epoch. */
  now: number;
}

export function covers(scope: string[] | undefined, name: string): boolean {
  const matches = (allowed: string) =>
    allowed.endsWith("*") ? name.startsWith(allowed.slice(0, -1)) : allowed === name;
  return scope === undefined || scope.some(matches);
}
