// Holds a run against what a test expects of it.
import { type Mistake, unknownName } from "../author/mistakes.ts";
import { isObject, type JsonObject } from "../platform/json.ts";
import { count } from "../platform/text.ts";
import type { JsonPath } from "../playbook/json.ts";
import type { Program } from "../run/program.ts";
import type { Place, RunResult } from "../run/result.ts";
import { namesBelow } from "../run/scenario-names.ts";
import { callsOf } from "./effects.ts";
import { mismatches, mistakesInPattern, shown } from "./match.ts";
import { type Expectation, RUN_FIELDS } from "./schema.ts";

export interface Failure {
  /** Its place under `expect`. */
  at: JsonPath;
  expected: string;
  got: string;
}

type Call = Place & { action?: string; name?: string; parameters?: JsonObject[] };

const BLOCK_LISTS = ["ran", "not_run", "in_order"] as const;
const CALL_LISTS = ["actions", "prompts", "callees"] as const;
/** The kinds of block whose calls are of one kind only. */
const LIST_OF_TYPE: Record<string, CallList> = { action: "actions", prompt: "prompts", playbook: "callees" };

type CallList = (typeof CALL_LISTS)[number];

const NOTHING = { actions: [], prompts: [], calls: [], requests: [], notes: [], comments: [], pins: [], created: [] };

export function failuresOf(written: Expectation, run: RunResult): Failure[] {
  const expect = written.nothing_else ? { ...NOTHING, ...written } : written;
  const fields = Object.keys(RUN_FIELDS) as (keyof typeof RUN_FIELDS)[];
  return [
    ...exceptionFailures(expect, run),
    ...fields.flatMap((field) => (expect[field] === undefined ? [] : compared(run[field], expect[field], [field]))),
    ...blockFailures(expect, run.blocks),
    ...(expect.calls === undefined ? [] : compared(callsOf(run), expect.calls, ["calls"])),
    ...CALL_LISTS.flatMap((field) => callFailures(expect[field], run, field)),
  ];
}

function compared(value: unknown, pattern: unknown, at: JsonPath): Failure[] {
  return [...mismatches(value, pattern, at)].map(({ at, expected, got }) => ({
    at,
    expected: expected(),
    got: shown(got),
  }));
}

function exceptionFailures({ exception: expected = null }: Expectation, { exception }: RunResult): Failure[] {
  const at = ["exception"];
  if (!exception) return expected === null ? [] : [{ at, expected: shown(expected), got: "no exception" }];
  const { type, message, block, file, line } = exception;
  const got = `${type}: ${message} (${block ? `in ${block}, ` : ""}${file}:${line ?? 1})`;
  if (expected === null) return [{ at, expected: "no exception", got }];
  if (typeof expected === "string") return expected === type ? [] : [{ at, expected, got }];
  return compared(exception, expected, at);
}

function blockFailures({ ran = [], not_run = [], in_order = [] }: Expectation, blocks: string[]): Failure[] {
  const failures: Failure[] = [];
  for (const [at, name] of ran.entries())
    if (!blocks.includes(name)) failures.push({ at: ["ran", at], expected: `${name} runs`, got: "it did not run" });
  for (const [at, name] of not_run.entries())
    if (blocks.includes(name)) failures.push({ at: ["not_run", at], expected: `${name} does not run`, got: "it ran" });
  const inTurn = blocks.reduce((found, name) => found + Number(name === in_order[found]), 0);
  if (inTurn < in_order.length) {
    const got = blocks.filter((name) => in_order.includes(name)).join(" → ") || "none of them ran";
    failures.push({ at: ["in_order"], expected: in_order.join(" → "), got });
  }
  return failures;
}

function callFailures(expected: Expectation[CallList], run: RunResult, field: CallList): Failure[] {
  if (expected === undefined) return [];
  const made = callsIn(run, field);
  const all = /"context":/.test(JSON.stringify(expected)) ? made : made.map(withoutContext);
  if (Array.isArray(expected)) return compared(all, expected, [field]);
  if (Object.keys(expected).length === 0) return compared(all, [], [field]);
  return Object.entries<JsonObject>(expected).flatMap(([name, { calls: times, parameters, ...each }]) => {
    const at = [field, name];
    const calls = callsNamed(name, all);
    const got = count(calls.length, "call");
    if (times === undefined && calls.length === 0) return { at, expected: "at least one call", got };
    const sets = calls.flatMap((call) => call.parameters ?? []);
    // One mapping stands for a list of one.
    const isOneSet = isObject(parameters) && !Object.keys(parameters).some((key) => key.startsWith("$"));
    return [
      ...((times ?? calls.length) === calls.length ? [] : [{ at, expected: count(Number(times), "call"), got }]),
      ...(parameters === undefined ? [] : compared(sets, isOneSet ? [parameters] : parameters, [...at, "parameters"])),
      ...(Object.keys(each).length === 0 ? [] : calls.flatMap((call) => compared(call, each, at))),
    ];
  });
}

/** A callee is named without its repository, which differs between instances. */
function callsIn(run: RunResult, field: CallList): Call[] {
  if (field !== "callees") return run[field];
  return run.trace.flatMap(({ playbook, block, events }) =>
    events.flatMap((event) =>
      event.event === "call" ? { playbook, block, name: event.name.replace(/.*\//, ""), parameters: event.inputs } : [],
    ),
  );
}

/** As for mocks, a block's name comes before an action's. */
function callsNamed(name: string, calls: Call[]): Call[] {
  const ofBlock = calls.filter(({ block }) => block === name);
  return ofBlock.length > 0 ? ofBlock : calls.filter((call) => (call.action ?? call.name) === name);
}

/** The editor adds `context` to parameters for its own use. */
function withoutContext(call: Call): Call {
  return call.parameters ? { ...call, parameters: call.parameters.map(({ context: _, ...set }) => set) } : call;
}

/** What is wrong with an expectation, whatever it is held against. */
export function mistakesInExpectation(expect: Expectation): Mistake[] {
  const isEmpty = ([field, value]: [string, unknown]) =>
    BLOCK_LISTS.some((list) => list === field) && (value as unknown[]).length === 0;
  if (!Object.entries(expect).every(isEmpty)) return mistakesInPattern(expect);
  return [{ path: [], message: "This test expects nothing. Expect at least a status, such as `status: success`." }];
}

/** The names that mean nothing in the playbook. A slip in one could make a test pass for ever. */
export function strayExpectations(expect: Expectation, program: Program, run: RunResult): Mistake[] {
  const own = [...new Set(Object.values(program.functions).map(({ block }) => block))];
  const stray = (path: JsonPath, name: string, noun: string, valid: Iterable<string>): Mistake[] => {
    const names = [...valid];
    return names.includes(name) ? [] : [{ path, message: unknownName(noun, name, names) }];
  };
  const ownBlocks = [...BLOCK_LISTS, "blocks" as const].flatMap((field) => [...textsIn(expect[field], [field])]);
  const anyBlocks = [...CALL_LISTS, "exception" as const, "requests" as const, "stalled" as const, "unmocked" as const]
    .flatMap((field) => [...textsIn(expect[field], [field])])
    .filter(([path]) => path.at(-1) === "block" && !path.includes("parameters") && !path.includes("json"))
    .filter(([, name]) => !run.trace.some(({ block }) => block === name));
  const callers = CALL_LISTS.flatMap((field) =>
    Object.keys(isObject(expect[field]) ? expect[field] : {})
      .filter((name) => callsNamed(name, callsIn(run, field)).length === 0)
      .map((name): [JsonPath, string] => [[field, name], name]),
  );
  return [
    ...ownBlocks.flatMap(([path, name]) => stray(path, name, "block", own)),
    ...anyBlocks.flatMap(([path, name]) => stray(path, name, "block", namesBelow(program).blocks)),
    ...callers.flatMap(([path, name]) => {
      const list = LIST_OF_TYPE[program.functions[name]?.type ?? ""] ?? path[0];
      if (list !== path[0]) return { path, message: `What the block "${name}" calls is listed under ${list}.` };
      return stray(path, name, "block or action", namesBelow(program).calls);
    }),
  ];
}

/** The texts that a pattern holds as values, each with its place. */
function* textsIn(pattern: unknown, path: JsonPath): Generator<[JsonPath, string]> {
  if (typeof pattern === "string") yield [path, pattern];
  else if (typeof pattern === "object" && pattern !== null)
    for (const [key, inner] of Object.entries(pattern)) if (key !== "$matches") yield* textsIn(inner, [...path, key]);
}
