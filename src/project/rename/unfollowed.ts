// The places that may still mean the old name after a rename.
import { mentionsIn } from "../../analysis/mentions.ts";
import { logicalLines } from "../../languages/python/logical-lines.ts";
import { lineAt, shorten } from "../../platform/text.ts";
import { codeFieldsOf } from "../../playbook/custom-code.ts";
import { returnsOtherKeys } from "../../refactor/function-definition.ts";
import { portCallsIn, unknownInputsOf } from "../../refactor/port-calls.ts";
import type { Loaded } from "../../sources/load.ts";
import { type CallGraph, calledName } from "../inventory/call-graph.ts";
import { isCalleeKind, type Member } from "../inventory/members.ts";
import type { Renaming, Unfollowed } from "./renaming.ts";

export function computedIn({ computed }: Member, { kind }: Renaming): Unfollowed[] {
  return computed.flatMap(({ path, line, code, kind: own }) =>
    own === kind ? { path, line, reason: `works out the ${kind.slice(0, -1)} as it runs: ${code}` } : [],
  );
}

/** An offset in the code, and what is there. */
type Place = [offset: number, reason: string];

/** `after` is the member as it will be written. */
export function leftIn(member: Member, after: Loaded, renaming: Renaming, graph: CallGraph): Unfollowed[] {
  const { kind, port, target, means } = renaming;
  const inGraph = after.python === undefined && after.kind === "playbook" ? codeFieldsOf(after.playbook) : [];
  const python = after.python ?? inGraph.map(({ text }) => text).join("\n");
  const isUser = !port || member === target || [...member.uses[kind]].some((name) => means(name, member));
  const places = [
    ...unknownPrefixes(python, member, renaming, graph),
    ...namesLeft(python, member, renaming),
    ...(isUser ? [...portsLeft(python, member, renaming), ...equalStrings(python, renaming)] : []),
  ];
  // The first reason for a place is the most exact.
  return places
    .filter(([offset], at) => places.findIndex(([other]) => other === offset) === at)
    .map(([offset, reason]) =>
      after.python === undefined
        ? { path: after.jsonPath, line: 1, reason }
        : { path: after.pythonPath, line: lineAt(python, Math.max(0, offset)), reason },
    );
}

function unknownPrefixes(python: string, member: Member, { kind, target }: Renaming, graph: CallGraph): Place[] {
  return [...(isCalleeKind(kind) && target ? member.uses[kind] : [])]
    .filter((reference) => calledName(reference) === target?.name)
    .filter((reference) => graph.homeMeant(reference, member) === undefined && !graph.isListed(reference, member))
    .map((reference) => [
      python.lastIndexOf(reference),
      `calls ${reference}, which is taken for another repository's. If it is this one, list the prefix under \`repositories\` in the config.`,
    ]);
}

/** A name that has other uses too, and a string such as "local/Child" that leads to no call that we know of. */
function namesLeft(python: string, member: Member, { kind, old, port, target, means }: Renaming): Place[] {
  const own = port ? target?.name : old;
  if (own !== undefined && !python.includes(own)) return [];
  const mentions = mentionsIn([python], [kind]);
  const places = (port ? [] : mentions).flatMap(({ name, node, offset, sharedAs }): Place[] => {
    if (name === undefined || !means(name, member)) return [];
    const why = sharedAs() ? `, since \`${sharedAs()}\` is also used for something else` : "";
    return [[offset + node.from, `still names the ${kind.slice(0, -1)} "${name}"${why}`]];
  });
  const known = new Set(mentions.map(({ node, offset }) => offset + node.to));
  for (const { from, text } of isCalleeKind(kind) ? logicalLines(python) : [])
    for (const { 0: literal, 2: reference = "", index } of text.matchAll(/(["'])((?:(?!\1).)*)\1/g)) {
      const mayMean = reference.includes("/") && (calledName(reference) === own || means(reference, member));
      if (mayMean && !known.has(from + index + literal.length))
        places.push([
          from + index,
          `has "${reference}" in a string, which may be called in a way that is not followed`,
        ]);
    }
  return places;
}

function portsLeft(python: string, member: Member, { old, port, target, means }: Renaming): Place[] {
  if (!port) return [];
  if (port.side === "output" && port.of === "functions" && member === target && returnsOtherKeys(python, member.name))
    return [
      [python.lastIndexOf("return "), `also returns data whose keys it does not write out, which may hold "${old}"`],
    ];
  const calls = portCallsIn([python], port.of, (reference) => means(reference, member)).flat();
  return calls.flatMap((one): Place[] => {
    const { from } = one.call.node;
    if (one.reaches === "sometimes")
      return [[from, `calls it or another ${port.of.slice(0, -1)}, so the ${port.side} "${old}" was not changed here`]];
    const code = port.side === "input" && unknownInputsOf(one, python)?.text.replace(/\s+/g, " ");
    return code
      ? [[from, `calls it with inputs that are not all written out, and may hold "${old}": ${shorten(code, 60)}`]]
      : [];
  });
}

function equalStrings(python: string, { kind, old }: Renaming): Place[] {
  const escaped = old.replace(/[^\w\s]/g, (mark) => (mark < "\x7f" ? `\\${mark}` : mark));
  // A block may be named like the thing, and that is no use of it.
  const quoted = new RegExp(
    `(?<![(,]\\s*name=)(["'])${escaped}\\1${kind === "lists" ? `|decided_list/${escaped}\\b` : ""}`,
  );
  return (quoted.test(python) ? logicalLines(python) : []).flatMap(({ from, text }): Place[] => {
    const at = text.search(quoted);
    return at < 0 ? [] : [[from + at, `has "${old}" in a string, which may mean something else`]];
  });
}
