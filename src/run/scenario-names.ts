// Whether the names in a scenario mean anything in the playbook. A mock with a slip in its name would quietly do nothing.
import { type Mistake, unknownName } from "../author/mistakes.ts";
import { splitAtFunctions } from "../languages/python/outline.ts";
import { readPython } from "../languages/python/read.ts";
import { stringValue } from "../languages/python/strings.ts";
import { phantomCallsIn } from "../playbook/phantom/calls.ts";
import type { Program } from "./program.ts";
import type { RunResult } from "./result.ts";
import type { Scenario } from "./scenario.ts";

const NAMING = ["name", "action", "playbook", "custom_function"];
const ANSWERED = /\bphantom\.(act|prompt2?|task|playbook|custom_function)\b/;
const ANSWERED_TYPES = ["action", "prompt", "playbook"];

interface Names {
  /** What a mock can answer. */
  calls: Set<string>;
  blocks: Set<string>;
}

/** A mock that the run used needs no other proof, so the Python is read only for the rest. */
export function strayNames(program: Program, scenario: Scenario, { unused_mocks, trace }: RunResult): Mistake[] {
  const isPlain = (name: string) => ANSWERED_TYPES.includes(program.functions[name]?.type ?? "");
  const mocks = unused_mocks.filter((name) => !isPlain(name));
  const ordered = Array.isArray(scenario.order) ? scenario.order : [];
  if (mocks.length === 0 && ordered.every((name) => trace.some(({ block }) => block === name))) return [];
  const { calls, blocks } = namesBelow(program);
  const complaint = (name: string) =>
    blocks.has(name)
      ? `The block "${name}" calls no action, prompt, playbook or custom function, so there is nothing to mock.`
      : unknownName("block or action", name, [...calls]);
  return [
    ...mocks.filter((name) => !calls.has(name)).map((name) => ({ path: ["mocks", name], message: complaint(name) })),
    ...ordered.flatMap((name, at) =>
      blocks.has(name) ? [] : { path: ["order", at], message: unknownName("block", name, [...blocks]) },
    ),
  ];
}

const known = new WeakMap<Program, Names>();

export function namesBelow(top: Program): Names {
  const names = known.get(top) ?? { calls: new Set(), blocks: new Set() };
  if (known.has(top)) return names;
  const programs = new Set([top]);
  for (const program of programs) {
    for (const { block } of Object.values(program.functions)) names.blocks.add(block);
    for (const { name, text } of splitAtFunctions(program.python, () => true)) {
      if (!ANSWERED.test(text)) continue;
      if (Object.hasOwn(program.functions, name)) names.calls.add(name);
      for (const call of phantomCallsIn(readPython(text)).filter(({ name }) => ANSWERED.test(name))) {
        const given = NAMING.flatMap((parameter) => stringValue(call.arguments.get(parameter)) ?? []);
        for (const one of given) names.calls.add(one).add(one.slice(one.lastIndexOf("/") + 1));
        const child = stringValue(call.arguments.get("playbook"));
        programs.add((child && program.callee("playbook", child)) || top);
      }
    }
  }
  known.set(top, names);
  return names;
}
