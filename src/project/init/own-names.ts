// What a repository is called on its instance. Nothing in git says so, but the prefixes of its own calls do.
import { posix } from "node:path";
import type { callsFrom } from "../calls.ts";

/** Teams keep copies of community content, so it takes nearly all of many calls to show that this is that repository. */
const PROOF = { community: { share: 0.9, callees: 10 }, other: { share: 0.5, callees: 1 } };

/**
 * One name, and `local` if that is used too. `present` holds the names of the playbooks and functions that are here,
 * and `likely` those of the repository's folder and remote.
 */
export function ownNames(calls: ReturnType<typeof callsFrom>, present: Set<string>, likely: string[]): string[] {
  const byPrefix = new Map<string, Set<string>>();
  for (const { repository = "local", name } of calls)
    byPrefix.set(repository, (byPrefix.get(repository) ?? new Set()).add(posix.basename(name).normalize()));
  const proven = [...byPrefix].flatMap(([prefix, names]) => {
    const { share, callees } = PROOF[prefix === "community" ? prefix : "other"];
    const here = [...names].filter((name) => present.has(name)).length;
    return here >= callees && here >= share * names.size ? { prefix, here } : [];
  });
  // A fork of the community's repository goes by its own name.
  const rank = ({ prefix }: { prefix: string }) => (likely.includes(prefix) ? 2 : prefix === "community" ? 0 : 1);
  const [own] = proven.filter(({ prefix }) => prefix !== "local").sort((a, b) => rank(b) - rank(a) || b.here - a.here);
  const isLocal = byPrefix.has("local") ? proven.some(({ prefix }) => prefix === "local") : !own;
  return [...(own ? [own.prefix] : []), ...(isLocal ? ["local"] : [])];
}
