// Runs playbooks with the engine of `soarctl run`. It is loaded, and Python started, only when a run needs it.
import { describeError } from "../../../platform/errors.ts";
import { isObject } from "../../../platform/json.ts";
import { notRun, type Prompt, type RunResult } from "../../../run/result.ts";
import { Runner } from "../../../run/runner.ts";
import type { Scenario } from "../../../run/scenario.ts";
import type { Row } from "../../../soar/client.ts";
import type { Store } from "../store.ts";
import { answerOf } from "./apps.ts";
import { changeCases } from "./case-changes.ts";
import { Programs } from "./programs.ts";
import { RunRecorder } from "./records.ts";
import type { Setting } from "./setting.ts";

export interface Play {
  run: Row;
  setting: Setting;
  /** For one of the runs that the sandbox starts with. Those leave the cases as they are. */
  seed?: { mocks?: Scenario["mocks"]; waitsAt?: string };
}

export async function play(store: Store, plays: Play[]): Promise<void> {
  const runner = new Runner();
  try {
    for (const one of plays) await playOne(store, runner, one);
  } finally {
    runner.close();
  }
}

async function playOne(store: Store, runner: Runner, { run, setting, seed }: Play): Promise<void> {
  const programs = new Programs(store, setting);
  const outcome = (mocks: Scenario["mocks"]) =>
    runner.run(
      programs.of("playbook", store.get("playbook", run.playbook)),
      { ...setting.scenario, mocks },
      {
        history: true,
        answer: ({ action, asset, parameters }) => answerOf(store, setting.assets, action, asset, parameters),
      },
    );
  const result = await withPromptsAnswered(outcome, seed?.mocks).catch((error) => notRun(describeError(error)));
  // It may have been cancelled meanwhile, or deleted with its container.
  if (run.cancelled || !store.find("playbook_run", run.id)) return;
  const containerIds = seed ? new Map() : changeCases(store, run, setting.scenario, result);
  new RunRecorder(store, programs.rows, containerIds, result, seed?.waitsAt).record(run);
}

/** Which prompts come up shows only in a run. Runs repeat exactly, so it is run again with their answers. */
async function withPromptsAnswered(
  outcome: (mocks: Scenario["mocks"]) => Promise<RunResult>,
  mocks: Scenario["mocks"] = {},
): Promise<RunResult> {
  const result = await outcome(mocks);
  const prompt = result.prompts.find(({ block, status }) => status === "expired" && !Object.hasOwn(mocks, block));
  if (!prompt || result.status === "error") return result;
  return withPromptsAnswered(outcome, { ...mocks, [prompt.block]: { answers: firstChoices(prompt) } });
}

function firstChoices({ questions }: Prompt): string[] {
  return questions.map(({ options }) => {
    const { choices, min } = isObject(options) ? options : {};
    return String((Array.isArray(choices) ? choices[0] : min) ?? "Answered by the soarctl sandbox");
  });
}
