// Starting runs of playbooks and actions.

import * as z from "zod";
import type { Context } from "../../gate/operation.ts";
import { describeError, InputError } from "../../platform/errors.ts";
import { isObject, objectsIn } from "../../platform/json.ts";
import { didYouMean } from "../../platform/text.ts";
import type { Fields, SoarClient } from "../../soar/client.ts";
import { actionsOf, appOf, findOne } from "../../soar/find.ts";
import { readScoped } from "../../soar/scoped.ts";
import { containerId, filter, object, reference, repositoryReference, words } from "../soar-fields.ts";
import { fieldLines, titleOf } from "./changes.ts";
import { changer, type Done } from "./define.ts";
import { exitCode, nounOf, type RunType, seconds, stateOf, waitFor } from "./run-control.ts";
import { currentPlaybook, playbookFacts, targetsOf } from "./run-facts.ts";

const wait = seconds.optional().describe("Seconds to wait for the end. By default it is only started.");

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
    container_id: containerId,
    scope: z.enum(["new", "all"]).default("new").describe("Which artifacts it sees."),
    inputs: object.optional().describe("For an input playbook."),
    wait,
  },
  positionals: ["playbook_ref"],
  async plan(soar, { playbook_ref, container_id, scope, inputs, wait }, context) {
    const container = await readScoped(soar, "container", container_id);
    const playbook = await currentPlaybook(soar, playbook_ref);
    const takes = objectsIn(playbook.input_spec).map(({ name }) => String(name));
    if (inputs && "input_spec" in playbook) assertKnown(inputs, takes, String(playbook.name));
    const [{ doings, ...facts }, targets] = await Promise.all([
      playbookFacts(soar, playbook),
      targetsOf(soar, container, inputs),
    ]);
    return {
      ...facts,
      acts: ["run-playbook"],
      targets,
      preview: [
        `Run ${titleOf("playbook", playbook)} on ${titleOf("container", container)}:`,
        ...fieldLines({ scope, inputs }),
        ...doings,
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
    container_id: containerId,
    parameters: object.optional().describe("The action's parameters, by name."),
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

export const RUN_START_TOOLS = [runPlaybook, runAction];
