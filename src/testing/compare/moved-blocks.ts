// Blocks that one version holds itself may lie in a child of the other. A mock of that child would hide what they do.
import type { Program } from "../../run/program.ts";
import type { Runner } from "../../run/runner.ts";
import type { Trial } from "../generate/scenarios/trial.ts";
import { trialOf } from "./trial-of.ts";

/** The same scenario, without the mocks of such children. */
export async function withMovedBlocksRun(trial: Trial, own: Program, other: Program, runner: Runner): Promise<Trial> {
  const hasMoved = (name: string) => Object.hasOwn(other.functions, name) && !Object.hasOwn(own.functions, name);
  const calls = trial.events("call").filter(({ kind, name, block }) => {
    const child = kind === "playbook" && !other.python.includes(`"${name}"`) && own.callee(kind, name);
    return child && trial.scenario.mocks?.[block] && Object.keys(child.functions).some(hasMoved);
  });
  if (calls.length === 0) return trial;
  const mocks = Object.entries(trial.scenario.mocks ?? {}).filter(
    ([name]) => !calls.some(({ block }) => block === name),
  );
  const scenario = { ...trial.scenario, mocks: Object.fromEntries(mocks) };
  // With the child's real outputs, the run may come to another such child.
  return withMovedBlocksRun(await trialOf(own, scenario, runner), own, other, runner);
}
