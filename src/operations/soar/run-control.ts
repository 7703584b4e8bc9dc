// Waiting for and cancelling runs.

import * as z from "zod";
import { ExitCode, InputError, OutsideError } from "../../platform/errors.ts";
import type { Row } from "../../soar/client.ts";
import { isFinished, nounOf, type RunType, waitFor } from "../../soar/runs.ts";
import { readScoped } from "../../soar/scoped.ts";
import { changer, type Done, reader } from "./define.ts";
import { oneRun } from "./runs.ts";

export const seconds = z.number().min(0).max(3600);

export function stateOf(type: RunType, run: Row): Done {
  const status = run.cancelled ? "cancelled" : run.status;
  const message = `The ${nounOf(type)} ${run.id} ${isFinished(run) ? "ended:" : "has not ended; it is still"} ${status}.`;
  return { id: run.id, status, finished: isFinished(run), outputs: run.outputs, message };
}

/** With no status, the run was only started. */
export const exitCode = ({ status }: Done) =>
  status === undefined || status === "success" ? ExitCode.ok : ExitCode.no;

const waiter = (type: RunType, word: string) =>
  reader({
    name: `soar_wait_for_${type}`,
    example: `${word} wait 1 --timeout 120`,
    description: `Wait until one ${nounOf(type)} ends, and give its status.`,
    idempotent: false,
    input: { ...oneRun.input, timeout: seconds.default(50).describe("In seconds.") },
    positionals: oneRun.positionals,
    read: async (soar, { run_id, timeout }, context) =>
      stateOf(type, await waitFor(soar, type, run_id, timeout, context)),
    text: ({ message }) => message,
    exitCode,
  });

const CANCEL_SECONDS = 5;

const canceller = (type: RunType, word: string, exampleId: number) =>
  changer({
    name: `soar_cancel_${type}`,
    example: `${word} cancel ${exampleId}`,
    description: `Cancel one ${nounOf(type)} that has not ended. What it has done stays done.`,
    effect: "write",
    mode: "full",
    destructive: true,
    ...oneRun,
    async plan(soar, { run_id }, context) {
      const run = await readScoped(soar, type, run_id);
      // SOAR would report success.
      if (isFinished(run)) throw new InputError(`${stateOf(type, run).message} There is nothing to cancel.`);
      return {
        preview: [`Cancel ${nounOf(type)} ${run_id} on container ${run.container}.`],
        async apply() {
          await soar.post(`${type}/${run_id}`, { cancel: true });
          const state = stateOf(type, await waitFor(soar, type, run_id, CANCEL_SECONDS, context));
          if (!state.finished)
            throw new OutsideError(`SOAR accepted the cancellation. ${state.message} Check it again shortly.`);
          return state;
        },
      };
    },
  });

export const RUN_CONTROL_TOOLS = [
  waiter("playbook_run", "run"),
  waiter("action_run", "action-run"),
  canceller("playbook_run", "run", 5),
  canceller("action_run", "action-run", 16),
];
