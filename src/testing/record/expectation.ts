// What a run did on the instance, as what a test expects.

import { grouped } from "../../platform/grouped.ts";
import { isObject } from "../../platform/json.ts";
import type { Code } from "../../run/program.ts";
import type { RunResult } from "../../run/result.ts";
import { distinct, hasAllOf } from "../../run/soar/values.ts";
import type { Fields } from "../../soar/client.ts";
import { valuesIn } from "../../soar/run-values.ts";
import type { Expectation } from "../schema.ts";
import { isPrompt, type RecordedAction, type RecordedRun, resultsOf, withoutContext } from "./instance-run.ts";

/** A playbook's run and, after it, those of the children that the replay runs too. */
export type Replayed = [Part, ...Part[]];

export interface Part {
  code: Code;
  run: RecordedRun;
}

type IsRedacted = (value: unknown) => boolean;

const ENDS = ["on_start", "on_finish"];
const TRACEBACK = /Traceback \(most recent call last\):\r?\n(?:[ \t].*\n)*(?:\w+\.)*(\w+)/;

/** `replay` shows which parameters the playbook sends, as against those that SOAR adds, and any call that only it makes. */
export function expectationOf(parts: Replayed, replay: RunResult, isRedacted: IsRedacted): Expectation {
  const [{ code, run }] = parts;
  const blocks = new Set(parts.flatMap(({ code }) => Object.values(code.functions).map(({ block }) => block)));
  const all = parts.flatMap(({ run }) => run.actions);
  const entered = enteredBlocks(parts[0]);
  const outputs = valuesIn(run.row.outputs);
  const prompts = all.filter((action) => isPrompt(action) && blocks.has(action.name));
  const expectation = {
    status: run.row.status === "success" ? "success" : "failed",
    exception: exceptionIn(parts),
    ran: entered && [...new Set(entered)],
    not_run: entered && blocksThatLog(code).filter((block) => !entered.includes(block)),
    actions: actionCalls(
      all.filter((action) => !isPrompt(action)),
      blocks,
      replay,
      isRedacted,
    ),
    prompts: Object.fromEntries(
      [...grouped(prompts, ({ name }) => name)].map(([name, { length }]) => [name, { calls: length }]),
    ),
    outputs: Object.keys(outputs).length > 0 && patternOf(outputs, isRedacted),
  };
  return Object.fromEntries(Object.entries(expectation).filter(([, value]) => value && Object.keys(value).length > 0));
}

/** Code that somebody took over need not log its name, and then the log says nothing of it. */
export function blocksThatLog({ functions, python }: Code): string[] {
  const logged = new Set(
    [...python.matchAll(/^[ \t]*phantom\.debug\(["'](\w+)\(\) called["']\)/gm)].map(([, name]) => name),
  );
  return Object.keys(functions).filter(
    (name) => functions[name]?.role === "block" && logged.has(name) && !ENDS.includes(name),
  );
}

/** In order. Undefined if the playbook's logging was off. */
export function enteredBlocks({ code, run }: Part): string[] | undefined {
  const names = run.log.flatMap(({ message }) => /(?:^|\s)(\w+)\(\) called\s*$/.exec(message)?.[1] ?? []);
  const blocks = new Set(blocksThatLog(code));
  return names.length > 0 ? names.filter((name) => blocks.has(name)) : undefined;
}

/** The type of the first. A traceback may be logged whole, or a line at a time. */
function exceptionIn(parts: Replayed): string | undefined {
  const raised = parts.flatMap(({ run }) => {
    const errors = run.log.filter(({ isError }) => isError);
    const type = TRACEBACK.exec(errors.map(({ message }) => message).join("\n"))?.[1];
    return type ? { type, time: errors.find(({ message }) => message.includes("Traceback"))?.time ?? "" } : [];
  });
  return raised.toSorted((a, b) => a.time.localeCompare(b.time))[0]?.type;
}

function actionCalls(real: RecordedAction[], blocks: Set<string>, replay: RunResult, isRedacted: IsRedacted): Fields {
  // A test finds calls by block or by action, and custom code can give a call a name that is neither.
  const unplaced = new Set(real.filter(({ name }) => !blocks.has(name)).map(({ action }) => action));
  const keyOf = (name: string, action: string) => (unplaced.has(action) ? action : name);
  const made = grouped(real, ({ name, action }) => keyOf(name, action));
  const simulated = grouped(replay.actions, ({ block, action }) => keyOf(block, action));
  const entries = [...new Set([...made.keys(), ...simulated.keys()])].map((key) => {
    const calls = made.get(key) ?? [];
    const [status, other] = new Set(calls.map((call) => call.status));
    const sent = simulated.get(key)?.flatMap(({ parameters }) => parameters.map(withoutContext)) ?? [];
    const sets = parametersOf(calls)?.map((set) => patternOf(asSent(set, sent), isRedacted));
    const parameters = sets && sets.length > 1 ? { $unordered: sets } : sets;
    return [key, { calls: calls.length, status: other ? undefined : status, parameters }];
  });
  return Object.fromEntries(entries);
}

/** Undefined unless the instance kept them all. Each asset repeats them. */
function parametersOf(calls: RecordedAction[]): Fields[] | undefined {
  const results = calls.map(resultsOf);
  if (calls.length === 0 || results.some((some) => some.length === 0 || some.some(({ parameter }) => !parameter)))
    return undefined;
  return results.flatMap((some) => distinct(some.map(({ parameter }) => withoutContext(parameter))));
}

/** SOAR adds an app's defaults, and may turn "5" into 5. Neither is the playbook's doing. */
function asSent(received: Fields, sent: Fields[]): Fields {
  if (sent.length === 0) return received;
  const own = Object.entries(received).filter(([key]) => sent.some((set) => Object.hasOwn(set, key)));
  const twin = sent.find((set) => hasAllOf(set, Object.fromEntries(own)));
  return Object.fromEntries(own.map(([key, value]) => [key, twin ? twin[key] : value]));
}

/** A pattern that fits just this value, or any value where this one was redacted. */
function patternOf(value: unknown, isRedacted: IsRedacted): unknown {
  const anything = { $not: null };
  if (Array.isArray(value)) return value.map((item) => patternOf(item, isRedacted));
  if (!isObject(value)) return isRedacted(value) ? anything : value;
  if (Object.keys(value).some((key) => key.startsWith("$"))) return isRedacted(value) ? anything : { $exactly: value };
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, patternOf(item, isRedacted)]));
}
