// The answers that a run got, as the mocks that give them again.

import { grouped } from "../../platform/grouped.ts";
import { isObject, valueAt } from "../../platform/json.ts";
import type { Answer } from "../../run/scenario.ts";
import { distinct } from "../../run/soar/values.ts";
import type { Fields, Row } from "../../soar/client.ts";
import { valuesIn } from "../../soar/run-values.ts";
import { isPrompt, type RecordedAction, resultsOf, withoutContext } from "./instance-run.ts";

/** `asked` are the parameters or inputs that it answered, where the instance kept them. */
export interface Answered {
  name: string;
  asked?: Fields;
  answer: Answer;
}

const MISSING_PARAMETER = /required parameters?\W+(\w+)/i;

const filled = <Value>(value: Value) => (value && Object.keys(value).length > 0 ? value : undefined);

function outcomeOf({ status, message }: Fields): Answer {
  return { status: status === "success" ? undefined : "failed", message: message ? String(message) : undefined };
}

export function actionAnswers(action: RecordedAction): Answered[] {
  const { name, status, message, answers } = action;
  if (isPrompt(action))
    return [{ name, answer: status === "success" ? { answers: (answers ?? []).map(String) } : { timeout: true } }];
  if (action.appRuns.length === 0) {
    const missing = MISSING_PARAMETER.exec(message)?.[1];
    return [{ name, answer: { ...outcomeOf({ status, message }), required: missing ? [missing] : undefined } }];
  }
  return resultsOf(action).map((result) => ({
    name,
    asked: result.parameter ? withoutContext(result.parameter) : undefined,
    answer: {
      ...outcomeOf(result),
      data: filled([result.data ?? []].flat()),
      summary: isObject(result.summary) ? filled(result.summary) : undefined,
    },
  }));
}

export function functionAnswer(run: Row): Answered {
  const data = valueAt(run.result_data, "data");
  const isData = isObject(data) || Array.isArray(data);
  return { name: String(run.name), answer: { ...outcomeOf(run), data: isData ? data : undefined } };
}

export function childAnswer(name: string, child: Row): Answered {
  const answer = { ...outcomeOf({ status: child.status }), outputs: valuesIn(child.outputs) };
  return { name, asked: valuesIn(child.inputs), answer };
}

/** `isUsable` says whether a value can be matched on: a redacted one cannot. */
export function mocksOf(
  answered: Answered[],
  isUsable: (value: unknown) => boolean,
): Record<string, Answer | Answer[]> {
  const byName = grouped(answered, ({ name }) => name);
  return Object.fromEntries([...byName].map(([name, all]) => [name, mockOf(all, isUsable)]));
}

/** `when` holds only what tells the calls apart, since SOAR may add parameters that the playbook never sent. */
function mockOf(all: Answered[], isUsable: (value: unknown) => boolean): Answer | Answer[] {
  const [only = {}, another] = distinct(all.map(({ answer }) => answer));
  if (!another) return only;
  const keys = new Set(all.flatMap(({ asked }) => Object.keys(asked ?? {})));
  const known = all.flatMap(({ asked }) => (asked ? [asked] : []));
  const telling = [...keys].filter((key) => distinct(known.map((asked) => [asked[key]])).length > 1);
  const answers = all.map(({ asked = {}, answer }) => {
    const usable = telling.filter((key) => key in asked && isUsable(asked[key]));
    return { when: filled(Object.fromEntries(usable.map((key) => [key, asked[key]]))), ...answer };
  });
  // An answer with no `when` fits every call, so it must not come before one that names its call.
  return telling.length > 0 ? answers.toSorted((a, b) => Number(!a.when) - Number(!b.when)) : answers;
}
