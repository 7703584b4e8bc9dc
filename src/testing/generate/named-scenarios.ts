// The scenarios of a playbook, fit to be shown: named for their paths, and free of its secrets.
import type { Instance } from "../../lint/live/instance.ts";
import { secretsInJson } from "../../lint/secrets.ts";
import { objectsIn } from "../../platform/json.ts";
import { blocksOf, conditionsOf, functionName } from "../../playbook/blocks.ts";
import { Graph } from "../../playbook/graph.ts";
import type { Program } from "../../run/program.ts";
import type { Runner } from "../../run/runner.ts";
import type { Scenario } from "../../run/scenario.ts";
import { listOf, str } from "../../run/soar/values.ts";
import type { Loaded } from "../../sources/load.ts";
import { effectsOf } from "../effects.ts";
import { type LabelOf, namesOf } from "./names.ts";
import { withVisibleChanges } from "./other-start.ts";
import type { DeclaredInput, Subject } from "./scenarios/fill.ts";
import { type Found, findScenarios } from "./scenarios/find.ts";
import { Trial } from "./scenarios/trial.ts";
import type { Secrets } from "./secrets.ts";

export interface Playable {
  program: Program;
  /** It gives the labels of branches, and the types of inputs. */
  loaded: Loaded | undefined;
  /** Its catalogue gives the types of the apps' outputs. */
  instance?: Instance;
}

export interface NamedScenario {
  name: string;
  trial: Trial;
}

/** `secrets` learns what the code and its runs hold. */
export async function searchScenarios(
  playable: Playable,
  runner: Runner,
  secrets: Secrets,
  seconds?: number,
): Promise<Found> {
  const { program, loaded } = playable;
  secrets.learnFromCode(program.python);
  if (loaded && loaded.kind !== "python-only") secrets.learn(secretsInJson(loaded));
  const allows = (scenario: Scenario) => secrets.allows(scenario);
  const found = await findScenarios(program, runner, {
    seconds,
    inputs: inputsOf(loaded),
    callableOf: callablesOf(playable),
    allows,
  });
  for (const { trial } of found.scenarios) {
    secrets.learnFromData(effectsOf(trial.run, trial.scenario), trial.scenario);
    for (const { kind, name } of trial.events("call")) secrets.learnFromCode(program.callee(kind, name)?.python ?? "");
  }
  return found;
}

/** `problem` is why some run could not be finished. */
export async function namedScenarios(
  playable: Playable,
  runner: Runner,
  secrets: Secrets,
  seconds?: number,
): Promise<{ scenarios: NamedScenario[]; problem?: string; found: Found }> {
  const found = await searchScenarios(playable, runner, secrets, seconds);
  const scenarios = found.scenarios.filter(({ trial }) => secrets.allows(trial.scenario));
  const names = namesOf(scenarios, labelsOf(playable.loaded), (text) => secrets.isIn(text));
  const nameOf = (at: number) => (secrets.isIn(names[at]) ? `scenario ${at + 1}` : (names[at] as string));
  const attempt = async (scenario: Scenario) => {
    const run = await runner.run(playable.program, scenario, { seconds, lines: true, isTrial: true });
    return run.status === "error" || !secrets.allows(scenario)
      ? undefined
      : new Trial(scenario, run, found.subject.functions);
  };
  return {
    scenarios: await Promise.all(
      scenarios.map(async ({ trial }, at) => ({ name: nameOf(at), trial: await withVisibleChanges(trial, attempt) })),
    ),
    problem: found.unfinished?.message,
    found,
  };
}

function inputsOf(loaded: Loaded | undefined): DeclaredInput[] {
  const declared =
    loaded?.kind === "playbook"
      ? loaded.playbook.coa.input_spec
      : loaded?.kind === "function" && loaded.document.inputs;
  return objectsIn(declared).map(({ name, contains, contains_type, input_type }) => ({
    name: str(name),
    types: listOf(contains ?? contains_type).map(str),
    isList: input_type === "list",
  }));
}

function callablesOf({ loaded, instance }: Playable): Subject["callableOf"] {
  if (!instance || loaded?.kind !== "playbook") return undefined;
  const callables = new Map(
    blocksOf(loaded.playbook).map((block) => [functionName(block), instance.callableOf(block)]),
  );
  return (block) => callables.get(block);
}

function labelsOf(loaded: Loaded | undefined): LabelOf {
  const graph = loaded?.kind === "playbook" ? new Graph(loaded.playbook) : undefined;
  return (name, branch) => {
    const block = graph?.named(name);
    return (block && conditionsOf(block)[branch - 1]?.customName?.trim()) || undefined;
  };
}
