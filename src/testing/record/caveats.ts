// What a recording could not take from the instance. Each may explain a difference that is no fault of the simulation.
import type { RunResult } from "../../run/result.ts";
import { timeOf } from "../../run/soar/time.ts";
import type { Row } from "../../soar/client.ts";
import { enteredBlocks, type Replayed } from "./expectation.ts";
import { isPrompt } from "./instance-run.ts";

const REMEDIES: Partial<Record<RunResult["unmocked"][number]["kind"], string>> = {
  function: "Pull that function, or mock it.",
  playbook: "Pull that playbook, or mock it.",
  request: "SOAR keeps no record of requests, so add its answer under `http`.",
};

export function caveatsOf(parts: Replayed, container: Row, result: RunResult, differs: boolean): string[] {
  const [top] = parts;
  const unanswered = parts
    .flatMap(({ run }) => run.actions)
    .filter((action) => isPrompt(action) && action.status === "success" && !action.answers);
  const hasChanged = timeOf(container.container_update_time) > timeOf(top.run.row.start_time);
  return [
    !enteredBlocks(top) &&
      "The log names no block, so the test expects none. Switch on the playbook's logging for that.",
    ...unanswered.map(
      ({ name }) => `${name}: The instance did not give the prompt's answers. Write them into its mock.`,
    ),
    ...result.unmocked.map(({ kind, block, message }) => REMEDIES[kind] && `${block}: ${message} ${REMEDIES[kind]}`),
    differs &&
      hasChanged &&
      `Container ${container.id} has changed since the run started, and the test has it as it is now. Put back what changed, such as its status or severity.`,
  ].filter((note) => typeof note === "string");
}
