// The things that go wrong on a real instance, each as one change to a scenario that went well.
import { isObject } from "../../platform/json.ts";
import type { Scenario } from "../../run/scenario.ts";
import { dictOf, isNone, listOf } from "../../run/soar/values.ts";
import type { Subject } from "../generate/scenarios/fill.ts";
import { type Path, withValue } from "../generate/scenarios/paths.ts";
import type { Trial } from "../generate/scenarios/trial.ts";
import type { Mishap } from "./fault.ts";
import { searches } from "./verbs.ts";

type Changed = Mishap & { scenario: Scenario };

function setting({ scenario }: Trial, kind: Mishap["kind"], when: string, path: Path, value: unknown): Changed {
  return { kind, when: `when ${when}`, path, scenario: withValue(scenario, path, value) };
}

/** The likeliest come first, since a fault is reported with the first that shows it. */
export function mishapsOf(usual: Trial, subject: Subject): Changed[] {
  if (subject.code.kind === "function") return [...ofArguments(usual, subject)];
  return [...ofCalls(usual), ...ofArtifacts(usual), ...ofInputs(usual)];
}

function* ofCalls(usual: Trial): Generator<Changed> {
  for (const [block, kind] of usual.calls) {
    const path = ["mocks", block];
    const mock = dictOf(usual.scenario.mocks?.[block]);
    if (mock.timeout || mock.status === "failed") continue;
    if (kind === "prompt") yield setting(usual, "timeout", `${block} times out`, path, { timeout: true });
    if (kind !== "action") continue;
    yield setting(usual, "failure", `${block} fails`, path, { status: "failed", message: "It failed." });
    if (!mock.data || !usual.events("action").some((one) => one.block === block && searches(one.action))) continue;
    const summary = isObject(mock.summary) && { summary: countingNothing(mock.summary) };
    yield setting(usual, "no-results", `${block} finds nothing`, path, { ...mock, data: [], ...summary });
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
  if (artifacts.length === 0) return;
  const fields = Object.entries(artifacts[0]?.cef ?? {}).flatMap(([field, value]) => (isNone(value) ? [] : field));
  if (fields.length > 0) {
    const when = "the event also has an artifact of another kind";
    yield setting(usual, "more-artifacts", when, ["artifacts"], [...artifacts, { name: "Another kind" }]);
  }
  for (const field of fields)
    yield setting(usual, "no-field", `an artifact has no ${field}`, ["artifacts", "*", "cef", field], null);
  yield setting(usual, "no-artifacts", "the event has no artifacts", ["artifacts"], []);
}

function* ofInputs(usual: Trial): Generator<Changed> {
  for (const [name, value] of Object.entries(usual.scenario.inputs ?? {}))
    if (!listOf(value).every(isNone))
      yield setting(usual, "no-input", `the input ${name} is not given`, ["inputs", name], null);
}

/** A function may insist on its inputs. But one that takes a list gets a whole column, with a None for each gap in it. */
function* ofArguments(usual: Trial, { inputs }: Subject): Generator<Changed> {
  for (const { name, isList } of inputs) {
    const given = usual.scenario.inputs?.[name];
    if (!isList || !Array.isArray(given) || given.every(isNone)) continue;
    const when = `the list ${name} holds a None, as it does for an artifact without the field`;
    yield setting(usual, "no-field", when, ["inputs", name], [...given, null]);
  }
}
