// Starting, waiting for and cancelling runs.
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { Context } from "../../gate/operation.ts";
import { describeError, ExitCode, InputError, OutsideError } from "../../platform/errors.ts";
import { didYouMean } from "../../platform/text.ts";
import { isObject } from "../../playbook/checks.ts";
import type { Fields, Row, SoarClient } from "../../soar/client.ts";
import { actionsOf, appOf, findOne } from "../../soar/find.ts";
import { isFinished } from "../../soar/runs.ts";
import { readScoped } from "../../soar/scoped.ts";
import { fieldLines, titleOf } from "./changes.ts";
import { changer, type Done, reader } from "./define.ts";
import { filter, id, object, reference, repositoryReference, words } from "./fields.ts";
import { currentPlaybook, playbookFacts, targetsOf } from "./run-facts.ts";
import { oneRun } from "./runs.ts";
import { objectsIn } from "./text.ts";

type RunType = "playbook_run" | "action_run";

const [FIRST_POLL_MS, SLOWEST_POLL_MS] = [100, 2000];
const seconds = z.number().min(0).max(3600);
const wait = seconds.optional().describe("Seconds to wait for the end. By default it is only started.");

const nounOf = (type: RunType) => type.replace("_", " ");

async function waitFor(
  soar: SoarClient,
  type: RunType,
  runId: number,
  timeout: number,
  context: Context,
): Promise<Row> {
  const started = Date.now();
  let run = await readScoped(soar, type, runId);
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(2 * pause, SLOWEST_POLL_MS)) {
    const waited = (Date.now() - started) / 1000;
    if (isFinished(run) || waited >= timeout) return run;
    context.progress(waited, timeout, `${nounOf(type)} ${runId} is ${run.status}`);
    // An abort ends the pause, and the next request reports it.
    await sleep(Math.min(pause, (timeout - waited) * 1000), undefined, { signal: context.signal }).catch(() => {});
    run = await soar.get(`${type}/${runId}`);
  }
}

function stateOf(type: RunType, run: Row): Done {
  const status = run.cancelled ? "cancelled" : run.status;
  const message = `The ${nounOf(type)} ${run.id} ${isFinished(run) ? "ended:" : "has not ended; it is still"} ${status}.`;
  return { id: run.id, status, finished: isFinished(run), outputs: run.outputs, message };
}

/** With no status, the run was only started. */
const exitCode = ({ status }: Done) => (status === undefined || status === "success" ? ExitCode.ok : ExitCode.no);

async function start(
  soar: SoarClient,
  type: RunType,
  body: Fields,
  timeout: number | undefined,
  context: Context,
): Promise<Done> {
  const runId = await soar.create(type, body, `${type}_id`);
  const message = `Started ${nounOf(type)} ${runId}.`;
  if (!timeout) return { id: runId, message };
  // An error here would invite a second run.
  return waitFor(soar, type, runId, timeout, context).then(
    (run) => stateOf(type, run),
    (error) => ({
      id: runId,
      status: "unknown",
      message: `${message} Do not start it again. Waiting failed: ${describeError(error)}`,
    }),
  );
}

function assertKnown(given: Fields, names: string[], owner: string): void {
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new InputError(
      `${owner} takes no "${unknown}".${didYouMean(unknown, names)} It takes: ${names.join(", ") || "nothing"}.`,
    );
}

const runPlaybook = changer({
  name: "soar_run_playbook",
  example: "playbook run Phishing_Triage --container-id 1 --wait 60",
  description: "Run a playbook on a container.",
  effect: "act",
  input: {
    playbook_ref: repositoryReference,
    container_id: id,
    scope: z.enum(["new", "all"]).default("new").describe("Which artifacts it sees."),
    inputs: object.optional().describe("For an input playbook."),
    wait,
  },
  positionals: ["playbook_ref"],
  async plan(soar, { playbook_ref, container_id, scope, inputs, wait }, context) {
    const container = await readScoped(soar, "container", container_id);
    const playbook = await currentPlaybook(soar, playbook_ref);
    assertKnown(
      inputs ?? {},
      objectsIn(playbook.input_spec).map(({ name }) => String(name)),
      String(playbook.name),
    );
    const [facts, targets] = await Promise.all([playbookFacts(soar, playbook), targetsOf(soar, container, inputs)]);
    return {
      ...facts,
      acts: ["run-playbook"],
      targets,
      preview: [
        `Run ${titleOf("playbook", playbook)} on ${titleOf("container", container)}:`,
        ...fieldLines({ scope, inputs }),
      ],
      apply: () =>
        start(
          soar,
          "playbook_run",
          { container_id, playbook_id: playbook.id, scope, inputs, run: true },
          wait,
          context,
        ),
    };
  },
  exitCode,
});

const runAction = changer({
  name: "soar_run_action",
  example: `action run "whois domain" --asset whois --container-id 1 --parameters '{"domain": "files.example"}' --wait 60`,
  description: "Run one action on an asset, for a container.",
  effect: "act",
  input: {
    action: words,
    asset: reference,
    container_id: id,
    parameters: object.optional(),
    name: filter.describe("A name for the run."),
    wait,
  },
  positionals: ["action"],
  async plan(soar, { action, container_id, parameters = {}, name = action, wait, ...input }, context) {
    const container = await readScoped(soar, "container", container_id);
    const asset = await findOne(soar, "asset", input.asset);
    const app = await appOf(soar, asset);
    const actions = await actionsOf(soar, app.id);
    const spec = actions.find((each) => each.action === action.toLowerCase() || each.action === action);
    if (!spec)
      throw new InputError(
        `${asset.name} has no action "${action}". It has: ${actions.map((each) => each.action).join(", ")}.`,
      );
    const declared = Object.entries(isObject(spec.parameters) ? spec.parameters : {});
    assertKnown(
      parameters,
      declared.map(([key]) => key),
      action,
    );
    const absent = declared.find(
      ([key, each]) => isObject(each) && each.required && (parameters[key] ?? each.default) === undefined,
    );
    if (absent) throw new InputError(`${action} needs the parameter "${absent[0]}".`);

    const targets = [{ app_id: app.id, assets: [asset.name], parameters: [parameters] }];
    return {
      acts: ["run-action"],
      kinds: typeof spec.type === "string" ? [spec.type] : "unreadable",
      targets: await targetsOf(soar, container, parameters),
      revision: `${asset.id}/${app.id}/${app.app_version}`,
      preview: [
        `Run "${spec.action}" on ${titleOf("asset", asset)}, for ${titleOf("container", container)}:`,
        ...fieldLines(parameters),
      ],
      apply: () =>
        start(soar, "action_run", { action: spec.action, type: spec.type, container_id, name, targets }, wait, context),
    };
  },
  exitCode,
});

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
  runPlaybook,
  runAction,
  waiter("playbook_run", "run"),
  waiter("action_run", "action-run"),
  canceller("playbook_run", "run", 5),
  canceller("action_run", "action-run", 11),
];
