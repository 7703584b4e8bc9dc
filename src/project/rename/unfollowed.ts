// The places that may still mean the old name after a rename.
import { logicalLines } from "../../languages/python/logical-lines.ts";
import { lineAt } from "../../platform/text.ts";
import { returnsOtherKeys } from "../../refactor/function-definition.ts";
import type { Loaded } from "../../sources/load.ts";
import { type CallGraph, calledName } from "../inventory/call-graph.ts";
import { isCalleeKind, type Member } from "../inventory/members.ts";
import type { Renaming, Unfollowed } from "./renaming.ts";

export function computedIn({ computed }: Member, { kind }: Renaming): Unfollowed[] {
  return computed.flatMap(({ path, line, code, kind: own }) =>
    own === kind ? { path, line, reason: `works out the ${kind.slice(0, -1)} as it runs: ${code}` } : [],
  );
}

/** `after` is the member as it will be written. */
export function leftIn(member: Member, after: Loaded, renaming: Renaming, graph: CallGraph): Unfollowed[] {
  const { kind, old, port, target, means } = renaming;
  const { python = "", pythonPath: path } = after;
  const left: Unfollowed[] = [];
  const add = (offset: number, reason: string) =>
    left.push({ path, line: lineAt(python, Math.max(0, offset)), reason });
  for (const reference of isCalleeKind(kind) && target ? member.uses[kind] : []) {
    const isUnknown = graph.homeMeant(reference, member) === undefined && !graph.isListed(reference, member);
    if (calledName(reference) === target?.name && isUnknown)
      add(
        python.lastIndexOf(reference),
        `calls ${reference}, which is taken for another repository's. If it is this one, list the prefix under \`repositories\` in the config.`,
      );
  }
  if (port && member !== target && ![...member.uses[kind]].some((name) => means(name, member))) return left;
  if (port?.side === "output" && port.of === "functions" && member === target && returnsOtherKeys(python, member.name))
    add(python.lastIndexOf("return "), `also returns data whose keys it does not write out, which may hold "${old}"`);

  const escaped = old.replace(/[^\w\s]/g, (mark) => (mark < "\x7f" ? `\\${mark}` : mark));
  // A block may be named like the thing, and that is no use of it.
  const quoted = new RegExp(`(?<!\\bname=)(["'])${escaped}\\1${kind === "lists" ? `|decided_list/${escaped}\\b` : ""}`);
  for (const { from, text } of quoted.test(python) ? logicalLines(python) : []) {
    const at = text.search(quoted);
    if (at >= 0) add(from + at, `has "${old}" in a string, which may mean something else`);
  }
  return left;
}
