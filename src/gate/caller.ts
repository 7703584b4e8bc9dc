import { userInfo } from "node:os";

export const PRINCIPALS = ["human", "agent", "broker"] as const;
export type Principal = (typeof PRINCIPALS)[number];

/** Who is calling, as far as approvals and the audit log may know. */
export interface CallerIdentity {
  /** Over stdio the caller is an assistant, and the person at the client is someone else. */
  channel: "shell" | "stdio" | "http";
  /** The same for each of one caller's calls. Approvals, rate limits and alerts go by it. */
  id: string;
  /** Only a token has one. */
  principal?: Principal;
  /** The person who answers for the call, and so may not approve it. */
  person?: string;
  agent?: string;
}

export interface Caller extends CallerIdentity {
  /** The only tools and labels that it may use. */
  tools?: string[];
  labels?: string[];
  credential?: string;
  headers?: Headers;
}

export function identityOf({ channel, id, principal, person, agent }: CallerIdentity): CallerIdentity {
  return { channel, id, principal, person, agent };
}

/** The name of this process's account, which no variable can change. */
export function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a number that has no name.
    return `uid-${process.getuid?.()}`;
  }
}

export function stdioCaller(): Caller {
  return { channel: "stdio", id: `assistant of ${accountName()}` };
}
