// Recognises a child playbook or custom function that has another name, or other names for its inputs and outputs.
import { isObject, type JsonObject } from "../../platform/json.ts";
import type { Code, Program } from "../../run/program.ts";
import type { Answer } from "../../run/scenario.ts";
import { displaced, withoutNames } from "./same-code.ts";

type Names = Map<string, string>;

/** From the names in one version to those in the other. */
export interface Renaming {
  inputs: Names;
  outputs: Names;
}

/** Undefined if the two references do not mean the same callee. */
export type RenamingOf = (kind: Code["kind"], from: string, to: string) => Renaming | undefined;

const NO_NAMES: Renaming = { inputs: new Map(), outputs: new Map() };
const CALL = /(?<=\bphantom\.(playbook|custom_function)\(\s*(?:\w+\s*=\s*)?["'])[^"']+/g;

const repositoryIn = (reference: string) => reference.slice(0, reference.lastIndexOf("/") + 1);

export function renamingsBetween(own: Program, other: Program): RenamingOf {
  const known = new Map<string, Renaming | undefined>();
  const renamingOf: RenamingOf = (kind, from, to) => {
    const key = JSON.stringify([kind, from, to]);
    if (known.has(key)) return known.get(key);
    // This stands for the answer while children that call each other are looked at.
    known.set(key, NO_NAMES);
    const [old, now] = [own.callee(kind, from), other.callee(kind, to)];
    const isSame = old && now && repositoryIn(from) === repositoryIn(to) && differInNamesOnly(old, now, renamingOf);
    // Under its old name it may have changed in any way, since it has its own comparison.
    const renaming = old && now && (isSame || from === to) ? portsRenamed(old, now, Boolean(isSame)) : undefined;
    known.set(key, renaming ?? (from === to ? NO_NAMES : undefined));
    return known.get(key);
  };
  return renamingOf;
}

function differInNamesOnly(old: Program, now: Program, renamingOf: RenamingOf): boolean {
  const lists = [
    (one: Program) => [one.name],
    (one: Program) => Object.values(one.functions).map(({ block }) => block),
    (one: Program) => one.ports?.inputs ?? [],
  ];
  const outputs = displaced(old.ports?.outputs ?? [], now.ports?.outputs ?? []);
  const names = [...outputs, ...lists.flatMap((listOf) => displaced(listOf(old), listOf(now)))];
  const codeOf = ({ python }: Program) => withoutNames(python.replace(CALL, ""), names, outputs);
  const callsOf = ({ python }: Program) => [...withoutNames(python, []).matchAll(CALL)];
  const later = callsOf(now);
  return (
    codeOf(old) === codeOf(now) &&
    callsOf(old).every(([reference, api], at) =>
      renamingOf(api === "playbook" ? "playbook" : "function", reference, later[at]?.[0] ?? ""),
    )
  );
}

function portsRenamed(old: Program, now: Program, isSameCode: boolean): Renaming {
  const pairs = (field: "inputs" | "outputs"): Names => {
    const [before, after] = [old.ports?.[field] ?? [], now.ports?.[field] ?? []];
    // One may have taken the old name of another.
    if (isSameCode && before.length === after.length && !isShuffled(before, after)) return zipped(before, after);
    const gone = before.filter((name) => !after.includes(name));
    const fresh = after.filter((name) => !before.includes(name));
    if (gone.length === fresh.length) return zipped(gone, fresh);
    return new Map([...zipped(before, after)].filter(([from, to]) => gone.includes(from) && fresh.includes(to)));
  };
  return { inputs: pairs("inputs"), outputs: pairs("outputs") };
}

const isShuffled = (one: string[], other: string[]) => one.every((name) => other.includes(name));

const zipped = (from: string[], to: string[]): Names => new Map(from.map((name, at) => [name, to[at] ?? name]));

export function withKeys(fields: JsonObject, names: Names): JsonObject {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [names.get(key) ?? key, value]));
}

/** A mock of one version's callee, as a mock of the other's. */
export function renamedAnswer(answer: Answer, { inputs, outputs }: Renaming): Answer {
  const returned = (row: unknown) => (isObject(row) ? withKeys(row, outputs) : row);
  const { when, data } = answer;
  return {
    ...answer,
    ...(when && { when: withKeys(when, inputs) }),
    ...(answer.outputs && { outputs: withKeys(answer.outputs, outputs) }),
    ...(data && { data: Array.isArray(data) ? data.map(returned) : withKeys(data, outputs) }),
  };
}
