// From what a user asked for to the thing that is meant, and whether the new name is free.
import { basename, dirname, resolve } from "node:path";
import { functionAsCallee, playbookAsCallee } from "../../analysis/callees.ts";
import { InputError } from "../../platform/errors.ts";
import { hint } from "../../platform/hint.ts";
import { didYouMean } from "../../platform/text.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { identifier } from "../../playbook/blocks.ts";
import { splitReference } from "../../refactor/named-settings.ts";
import type { Port } from "../../refactor/ports.ts";
import { loadPair } from "../../sources/load.ts";
import { isHalf, withoutExtension } from "../../sources/pair.ts";
import { CALLEE_KINDS, type CallGraph, calledName } from "../inventory/call-graph.ts";
import { type CalleeKind, isCalleeKind, isExport, type Member } from "../inventory/members.ts";
import { assertValidName, type Renaming, type Request } from "./renaming.ts";

export interface Surroundings {
  members: Member[];
  /** Those under the paths. */
  chosen: Set<Member>;
  graph: CallGraph;
  workspace: Workspace;
}

/** The name that the files spell, of a playbook or function that was given with a prefix or by its file. */
export const bareName = (given: string) => withoutExtension(basename(given)).normalize();

export function renamingOf(request: Request, around: Surroundings): Renaming {
  const { kind, old, new: now, of } = request;
  const renaming =
    kind === "input" || kind === "output"
      ? portRenaming({ side: kind, old, now }, of ?? "", around)
      : kind === "playbook" || kind === "function"
        ? { ...calleeMeant([`${kind}s`], old, around), old: bareName(old), now: withoutPrefixOf(old, now) }
        : { kind: `${kind}s` as const, old, now, means: (name: string) => name === old };
  assertValidName(renaming.now, renaming);
  return renaming;
}

function withoutPrefixOf(old: string, now: string): string {
  const prefix = old.slice(0, old.lastIndexOf("/") + 1);
  return withoutExtension(now.startsWith(prefix) ? now.slice(prefix.length) : now);
}

function calleeMeant(kinds: readonly CalleeKind[], given: string, { members, chosen, graph, workspace }: Surroundings) {
  const name = bareName(given);
  const namesakes = kinds.flatMap((kind) => graph.named(kind, name)).filter((member) => !isExport(member));
  const { repository } = isHalf(given) ? { repository: undefined } : splitReference(given);
  const stemOf = (path: string) => withoutExtension(resolve(workspace.root, path)).normalize();
  // A repository that lies inside the one that was named is another.
  const [outermost] = [...chosen].map((member) => graph.homeOf(member)).sort((a, b) => a.length - b.length);
  const isInner = (home = "") => !!outermost && home !== outermost && stemOf(home).startsWith(outermost);
  const users = [...chosen].filter((member) => !isInner(graph.homeOf(member)));
  const homes = new Set(users.map((user) => (repository ? graph.homeMeant(given, user) : graph.homeOf(user))));
  const inHomes = namesakes.filter((member) => homes.has(graph.homeOf(member)));
  const candidates = isHalf(given)
    ? namesakes.filter(({ path }) => stemOf(path) === stemOf(given))
    : inHomes.some((member) => chosen.has(member))
      ? inHomes.filter((member) => chosen.has(member))
      : inHomes;
  const [target, other] = candidates;
  if (other)
    throw new InputError(
      `${candidates.map(({ path }) => path).join(", ")}: each is named ${name}. Give the path of the one that you mean.`,
    );
  if (!target && isHalf(given))
    throw new InputError(`${given}: is not the file of a ${kinds.map((kind) => kind.slice(0, -1)).join(" or ")} here.`);
  const isCalled = (kind: CalleeKind) =>
    members.some(({ uses }) => [...uses[kind]].some((one) => calledName(one) === name));
  const kind = target?.kind ?? kinds.find(isCalled) ?? (kinds[0] as CalleeKind);
  const means = (reference: string, user: Member) => {
    if (calledName(reference) !== name) return false;
    if (target) return graph.find(kind, reference, user) === target;
    const home = graph.homeMeant(reference, user);
    return repository ? reference === given : home !== undefined && homes.has(home);
  };
  return { kind, target, means };
}

function portRenaming(asked: Omit<Port, "of">, owner: string, around: Surroundings): Renaming {
  const { side, old, now } = asked;
  if (!owner) throw new InputError(hint`Say whose ${side} it is with --of, such as --of Url_Reputation.`);
  const { kind, target, means } = calleeMeant(CALLEE_KINDS, owner, around);
  if (!target && (!owner.includes("/") || owner.startsWith("local/"))) {
    const hint = didYouMean(
      owner,
      around.members.map(({ name }) => name),
    );
    throw new InputError(`There is no playbook or function ${owner} here.${hint}`);
  }
  const names = target ? portsOf(target, side) : [old];
  if (!names.includes(old)) throw new InputError(`${target?.path}: has no ${side} "${old}".${didYouMean(old, names)}`);
  return { kind, old, now, target, means, port: { of: kind, ...asked } };
}

function portsOf({ pair }: Member, side: Port["side"]): string[] {
  const loaded = loadPair(pair);
  if (loaded?.kind === "playbook") return playbookAsCallee(loaded.playbook)[`${side}s`] ?? [];
  const paths = loaded?.kind === "function" ? functionAsCallee(loaded.document, undefined)[`${side}s`] : [];
  return (paths ?? []).flatMap((path) => path.split(".").find((key) => key !== "*") ?? []);
}

/** Why the new name cannot be given, if it cannot. */
export function collisionOf(
  { kind, now, port, target }: Renaming,
  { merge }: Request,
  around: Surroundings,
): string | undefined {
  const { members, graph } = around;
  if (port) {
    const spelled = kind === "playbooks" ? identifier : (name: string) => name;
    const taken =
      target && portsOf(target, port.side).find((name) => name !== port.old && spelled(name) === spelled(now));
    return taken && `it already has the ${port.side} "${taken}". Choose another name.`;
  }
  const either = hint`Choose another name, or add --merge if the two are meant to become one.`;
  if (!isCalleeKind(kind)) {
    const user = merge
      ? undefined
      : [...around.chosen].find((member) => !isExport(member) && member.uses[kind].has(now));
    return user && `${user.path} already uses the ${kind.slice(0, -1)} "${now}". ${either}`;
  }
  if (!target) return undefined;
  // On Windows and macOS, names that differ only in case are one file.
  const namesakes = members.filter(
    (member) => member !== target && !isExport(member) && member.name.toLowerCase() === now.toLowerCase(),
  );
  const beside = namesakes.find(({ path }) => dirname(path) === dirname(target.path));
  if (beside) return `${beside.path} already has that name. Choose another.`;
  if (merge) return undefined;
  const rival = namesakes.find((member) => member.kind === kind && graph.homeOf(member) === graph.homeOf(target));
  if (rival) return `${rival.path} already has that name, and a call could mean either. ${either}`;
  const meansIt = (reference: string, user: Member) =>
    calledName(reference) === now && graph.homeMeant(reference, user) === graph.homeOf(target);
  const caller = members.find((user) => [...user.uses[kind]].some((one) => meansIt(one, user)));
  return caller && `${caller.path} already calls a missing "${now}", and would start to call this one. ${either}`;
}
