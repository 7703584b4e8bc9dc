// All that the playbooks and custom functions of a repository use, and who uses each.
import { KINDS, type Kind } from "../../analysis/mentions.ts";
import type { SourceContext } from "../../sources/context.ts";
import { eachPair, type Failure } from "../batch.ts";
import { CallGraph, calledName } from "./call-graph.ts";
import { type Computed, isCalleeKind, isExport, type Member, memberOf } from "./members.ts";

export interface Item {
  /** A child or function of another repository has that repository's prefix. */
  name: string;
  /** The paths of the playbooks and functions that use it themselves. */
  used_by: string[];
  /** The file of a playbook or function that is here. */
  path?: string;
  /** Only a call can start it, and nothing here calls it. */
  unused?: true;
  /** It is called as one of this repository, which lacks it. */
  missing?: true;
  /** The paths of all that a change to it would reach: its users, their callers, and so on. */
  reaches?: string[];
}

export type Inventory = Record<Kind, Item[]> & { computed: Computed[]; errors: string[]; bug?: true };

/** With a `name`, only the things of that name, each with what it `reaches`. */
export async function takeInventory(paths: string[], context: SourceContext, name?: string): Promise<Inventory> {
  const { playbooks } = await eachPair(paths, context, (loaded) => ({ status: "read", member: memberOf(loaded) }));
  const all = playbooks.flatMap((entry) => ("member" in entry ? entry.member : []));
  const originals = new Set(all.flatMap((member) => (isExport(member) ? [] : member.name)));
  const members = all.filter((member) => !isExport(member) || !originals.has(member.name));
  const failures = playbooks.filter(({ status }) => status === "error") as Failure[];
  const inventory = inventoryOf(members, await CallGraph.of(members, context.workspace), name);
  return {
    ...inventory,
    errors: failures.map(({ message }) => message),
    ...(failures.some(({ bug }) => bug) && { bug: true }),
  };
}

/** For a caller that has loaded the files itself. */
export function inventoryOf(members: Member[], graph: CallGraph, only?: string): Inventory {
  const itemsOf = (kind: Kind): Item[] =>
    thingsOf(kind, members, graph)
      .filter(({ name }) => only === undefined || name === only || (isCalleeKind(kind) && calledName(name) === only))
      .sort((a, b) => (a.name < b.name ? -1 : a.name > b.name ? 1 : 0))
      .map(({ name, users, member, isMissing }) => ({
        name,
        used_by: [...users].map(({ path }) => path),
        ...(member && { path: member.path }),
        ...(member && !member.startsItself && users.size === 0 && { unused: true }),
        ...(isMissing && { missing: true }),
        ...(only !== undefined && { reaches: graph.reaching([...users]).map(({ path }) => path) }),
      }));
  const items = Object.fromEntries(KINDS.map((kind) => [kind, itemsOf(kind)])) as Record<Kind, Item[]>;
  const mayBeIt = ({ kind }: Computed) => only === undefined || items[kind].length > 0;
  return { ...items, computed: members.flatMap(({ computed }) => computed.filter(mayBeIt)), errors: [] };
}

interface Thing {
  name: string;
  users: Set<Member>;
  member?: Member;
  isMissing?: boolean;
}

function thingsOf(kind: Kind, members: Member[], graph: CallGraph): Thing[] {
  const things = new Map<Member | string, Thing>();
  const homes = new Set<string | undefined>(members.map((member) => graph.homeOf(member)));
  for (const member of members)
    if (member.kind === kind) things.set(member, { name: member.name, users: new Set(), member });
  for (const user of members) {
    for (const used of user.uses[kind]) {
      const callee = isCalleeKind(kind) ? graph.find(kind, used, user) : undefined;
      const isMissing = isCalleeKind(kind) && homes.has(graph.homeMeant(used, user));
      const name = isMissing ? calledName(used) : used;
      const thing = things.get(callee ?? name) ?? { name, users: new Set(), isMissing };
      things.set(callee ?? name, thing);
      thing.users.add(user);
    }
  }
  return [...things.values()];
}
