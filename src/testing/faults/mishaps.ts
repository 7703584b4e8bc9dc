// The things that go wrong on a real instance, each as one change to a scenario that went well.
import { isObject } from "../../platform/json.ts";
import type { Scenario } from "../../run/scenario.ts";
import { dictOf, isNone, listOf } from "../../run/soar/values.ts";
import type { Subject } from "../generate/scenarios/fill.ts";
import { type Path, valuesAt, withValue } from "../generate/scenarios/paths.ts";
import { sampleFor } from "../generate/scenarios/samples.ts";
import { labelIn, type Trial } from "../generate/scenarios/trial.ts";
import type { Mishap } from "./fault.ts";
import { keeping } from "./shrink.ts";
import { searches } from "./verbs.ts";

type Changed = Mishap & { scenario: Scenario };

const OTHER_KIND = "Another kind";
const MAX_COUNTS = 6;
const FROM_NUMBER = /^(Type|Attribute)Error: .*\bint\b/;

function setting(usual: Trial, kind: Mishap["kind"], when: string, path: Path, value: unknown): Changed {
  const scenario = withValue(usual.scenario, path, value);
  return { kind, when: `when ${when}`, path, scenario, isIn: keeping(scenario, path) };
}

/** The likeliest come first, since a fault is reported with the first that shows it. */
export function mishapsOf(usual: Trial, subject: Subject): Changed[] {
  if (subject.code.kind === "function") return [...ofArguments(usual, subject), ...ofIds(usual, subject)];
  return [...ofCalls(usual), ...ofArtifacts(usual), ...ofInputs(usual, subject), ...ofIds(usual, subject)];
}

function* ofCalls(usual: Trial): Generator<Changed> {
  for (const [block, kind] of usual.calls) {
    const path = ["mocks", block];
    const mock = dictOf(usual.scenario.mocks?.[block]);
    if (mock.timeout || mock.status === "failed") continue;
    if (kind === "prompt") yield setting(usual, "timeout", `${block} times out`, path, { timeout: true });
    // A child has outputs in its mock only if the playbook reads them.
    if (kind === "playbook" && mock.outputs) {
      yield* ofOutputs(usual, block, dictOf(mock.outputs));
      yield setting(usual, "child-failure", `${block} fails`, path, { status: "failed" });
    }
    if (kind !== "action") continue;
    yield* ofCounts(usual, block, dictOf(mock.summary));
    yield setting(usual, "failure", `${block} fails`, path, { status: "failed" });
    if (!mock.data || !usual.events("action").some((one) => one.block === block && searches(one.action))) continue;
    const summary = isObject(mock.summary) && { summary: countingNothing(mock.summary) };
    yield setting(usual, "no-results", `${block} finds nothing`, path, { ...mock, data: [], ...summary });
  }
}

/** An output has one value for each row of its datapath, and None where a row lacks the field. */
function* ofOutputs(usual: Trial, block: string, outputs: object): Generator<Changed> {
  for (const [name, values] of Object.entries(outputs)) {
    if (!Array.isArray(values) || !values.some(isObject) || values.some(isNone)) continue;
    const when = `the output ${name} of ${block} has a None among its values`;
    yield setting(usual, "output-gap", when, ["mocks", block, "outputs", name], [...values, null]);
  }
}

/** Of several counts, such as those of vendors by their verdict, one may hold all. A total stays as it is. */
function* ofCounts(usual: Trial, block: string, summary: Record<string, unknown>): Generator<Changed> {
  const counts = Object.keys(summary).filter(
    (key) => typeof summary[key] === "number" && summary[key] > 0 && !/total/i.test(key),
  );
  for (const kept of counts.length > 1 ? counts.slice(0, MAX_COUNTS) : []) {
    const zeros = Object.fromEntries(counts.flatMap((key) => (key === kept ? [] : [[key, 0]])));
    const when = `each count of ${block} but ${kept} is 0`;
    const changed = setting(usual, "zero-counts", when, ["mocks", block, "summary"], { ...summary, ...zeros });
    yield { ...changed, raises: /^ZeroDivisionError|math domain error/ };
  }
}

/** A playbook may test the summary before it reads the data, so the two must agree. */
function countingNothing(summary: object): object {
  const emptied = ([key, value]: [string, unknown]) => {
    const counts = typeof value === "number" || /count|total|num|found|matches|results|hits|rows|events/i.test(key);
    return [key, typeof value === "boolean" ? false : counts ? 0 : value];
  };
  return Object.fromEntries(Object.entries(summary).map(emptied));
}

function* ofArtifacts(usual: Trial): Generator<Changed> {
  const { artifacts = [] } = usual.scenario;
  const [first] = artifacts;
  if (!first) return;
  const path = ["artifacts"];
  const given = Object.entries(first.cef ?? {}).filter(([, value]) => !isNone(value));
  const fields = given.map(([field]) => field);
  if (fields.length > 0) {
    // An absent field would be filled in, and None is what SOAR reads for it.
    const other = { name: OTHER_KIND, label: "other", cef: Object.fromEntries(fields.map((field) => [field, null])) };
    yield {
      ...setting(usual, "other-artifact", "the event also has an artifact of another kind", path, [
        ...artifacts,
        other,
      ]),
      isIn: ({ artifacts = [] }) =>
        artifacts.some(({ name }) => name === OTHER_KIND) &&
        artifacts.length > 1 &&
        Object.keys(artifacts[0]?.cef ?? {}).length > 0,
    };
    const renewed = given.map(([field, value]) => {
      const own = ["artifacts", "*", "cef", field];
      return [field, value === sampleFor(own) ? sampleFor(own, 1) : value];
    });
    const second = { ...first, cef: Object.fromEntries(renewed) };
    yield {
      ...setting(usual, "several-artifacts", "the event has several artifacts", path, [...artifacts, second]),
      isIn: ({ artifacts = [] }) => artifacts.length > 1,
    };
  }
  for (const field of fields) {
    const own = ["artifacts", "*", "cef", field];
    yield {
      ...setting(usual, "no-field", `an artifact has no ${field}`, own, null),
      isIn: (scenario) => !!scenario.artifacts?.length && valuesAt(scenario, own).every(isNone),
      // A field such as `url_verdict` comes with `url`.
      isUnlikely: picksOneKind(usual) || fields.some((other) => other.startsWith(`${field}_`)),
    };
  }
  yield { ...setting(usual, "no-artifacts", "the event has no artifacts", path, []), isIn: () => true };
}

/** Artifacts of one name or label come from one source, which gives each the same fields. */
function picksOneKind(usual: Trial): boolean {
  const tests = usual.events("condition").flatMap(({ holds, comparisons }) => (holds ? comparisons : []));
  const asksForKind = tests.some(
    ({ left, operator, right, holds }) =>
      holds &&
      /^(==|in)$/.test(operator) &&
      [left, right].some((side) => side && "datapath" in side && /(^|:)artifact:/.test(side.datapath)),
  );
  return asksForKind || usual.readings().some(({ datapath }) => labelIn(datapath));
}

/** SOAR lets a caller leave out any input, but no caller leaves out the only one. */
function* ofInputs(usual: Trial, { inputs }: Subject): Generator<Changed> {
  for (const [name, value] of inputs.length > 1 ? Object.entries(usual.scenario.inputs ?? {}) : [])
    if (!listOf(value).every(isNone))
      yield {
        ...setting(usual, "no-input", `the input ${name} is not given`, ["inputs", name], null),
        isUnlikely: true,
      };
}

/** The ids of SOAR's own records are numbers when a datapath gives them, though people type them as text. */
function* ofIds(usual: Trial, { inputs, code }: Subject): Generator<Changed> {
  for (const { name, types, isList } of inputs) {
    if (![name, ...types].some((words) => /(artifact|container)[ _]ids?(\b|_)/i.test(words))) continue;
    const value = isList || code.kind !== "function" ? [1] : 1;
    yield {
      ...setting(usual, "number", `the input ${name} is given a number`, ["inputs", name], value),
      raises: FROM_NUMBER,
    };
  }
}

/** A function may insist on its inputs. But one that takes a list gets a whole column, with a None for each gap in it. */
function* ofArguments(usual: Trial, { inputs }: Subject): Generator<Changed> {
  for (const { name, isList } of inputs) {
    const given = usual.scenario.inputs?.[name];
    if (!isList || !Array.isArray(given) || typeof given[0] !== "string") continue;
    const when = `the list ${name} holds a None, as it does for an artifact without the field`;
    yield setting(usual, "no-field", when, ["inputs", name], [...given, null]);
  }
}
