// What a Splunk account may do, through all the roles that it has or inherits.
import * as z from "zod";
import { describeError } from "../platform/errors.ts";
import { type Connection, NO_CONNECTION, SplunkClient } from "./client.ts";

export interface AccountReport {
  /** Why the account must not be used, with the next step. Absent if it may. */
  problem?: string;
  username?: string;
  roles: string[];
  offending: string[];
}

const names = z.array(z.string()).default([]);
const context = z.object({ username: z.string(), roles: z.array(z.string()).min(1), capabilities: names });
const role = z.object({ capabilities: z.array(z.string()), imported_capabilities: names, imported_roles: names });

export type Account = z.output<typeof context>;

/**
 * `forbidden` holds roles and capabilities. An account that cannot be read in full fails too.
 * `whoIs` gives the account to check, by default the connection's own. Its roles are read over the connection.
 */
export async function checkAccount(
  connection: Connection | undefined,
  forbidden: string[],
  whoIs = (splunk: SplunkClient): Promise<Account[]> =>
    splunk.entries("/services/authentication/current-context", context),
): Promise<AccountReport> {
  if (!connection) return { problem: `${NO_CONNECTION}.`, roles: [], offending: [] };
  const roles = new Set<string>();
  const grants = new Set<string>();
  let username: string | undefined;
  let failure: string | undefined;
  try {
    const splunk = new SplunkClient(connection);
    for (const account of await whoIs(splunk)) {
      username = account.username;
      for (const name of account.roles) roles.add(name);
      for (const name of account.capabilities) grants.add(name);
    }
    // The set grows as inherited roles are found.
    for (const name of roles) {
      for (const found of await splunk.entries(`/services/authorization/roles/${encodeURIComponent(name)}`, role)) {
        for (const grant of [...found.capabilities, ...found.imported_capabilities]) grants.add(grant);
        for (const inherited of found.imported_roles) roles.add(inherited);
      }
    }
  } catch (error) {
    failure = `The account's ${username ? "roles" : "rights"} cannot be read. ${describeError(error)}`;
  }
  const offending = forbidden.filter((name) => roles.has(name) || grants.has(name));
  const tooStrong = `The Splunk account ${username} has ${offending.join(", ")}. Use an account that can only search.`;
  return { problem: offending.length > 0 ? tooStrong : failure, username, roles: [...roles], offending };
}
