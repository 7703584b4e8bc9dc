// Starting runs of playbooks and actions.

import * as z from "zod";
import type { Context } from "../../gate/operation.ts";
import { describeError } from "../../platform/errors.ts";
import { titleOf } from "../../soar/changes.ts";
import type { Fields, SoarClient } from "../../soar/client.ts";
import { appOf, findOne } from "../../soar/find.ts";
import { currentPlaybook } from "../../soar/revisions.ts";
import { actionToRun, assertTakesInputs, targetsOf } from "../../soar/run-input.ts";
import { nounOf, type RunType, waitFor } from "../../soar/runs.ts";
import { readScoped } from "../../soar/scoped.ts";
import { containerId, filter, object, reference, repositoryReference, words } from "../soar-fields.ts";
import { concealDeclared } from "./conceal.ts";
import { changer, type Done } from "./define.ts";
import { fieldLines } from "./previews.ts";
import { exitCode, seconds, stateOf } from "./run-control.ts";
import { playbookFacts } from "./run-facts.ts";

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
    assertTakesInputs(playbook, inputs);
    const [{ actionPreview, ...facts }, targets] = await Promise.all([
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
        ...actionPreview,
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
  concealedFields: ["parameters"],
  async plan(soar, { action, container_id, parameters = {}, name = action, wait, ...input }, context) {
    const container = await readScoped(soar, "container", container_id);
    const asset = await findOne(soar, "asset", input.asset);
    const app = await appOf(soar, asset);
    const spec = await actionToRun(soar, app, asset, action, parameters);
    concealDeclared(parameters, spec.parameters, context);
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
