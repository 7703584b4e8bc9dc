// Starting runs of playbooks and actions.

import * as z from "zod";
import { mayRead } from "../../gate/access.ts";
import type { Context } from "../../gate/operation.ts";
import { describeError } from "../../platform/errors.ts";
import { objectsIn } from "../../platform/json.ts";
import { titleOf } from "../../soar/changes.ts";
import type { Fields, Row, SoarClient } from "../../soar/client.ts";
import { appOf, findOne } from "../../soar/find.ts";
import { currentPlaybook } from "../../soar/revisions.ts";
import { actionToRun, assertTakesInputs, completedSets, targetsOf } from "../../soar/run-input.ts";
import { isFinished, nounOf, type RunType, waitFor } from "../../soar/runs.ts";
import { readScoped } from "../../soar/scoped.ts";
import { containerId, filter, object, reference, repositoryReference, words } from "../soar-fields.ts";
import { indented, recordText } from "../soar-text.ts";
import { resultsOf } from "./action-results.ts";
import { concealDeclared } from "./conceal.ts";
import { changer, type Done } from "./define.ts";
import { fieldLines } from "./previews.ts";
import { exitCode, seconds, stateOf } from "./run-control.ts";
import { playbookFacts } from "./run-facts.ts";

const wait = seconds.optional().describe("Seconds to wait.");
const WARNING = "This starts real automation on live systems.";

async function start(
  soar: SoarClient,
  type: RunType,
  body: Fields,
  timeout: number | undefined,
  context: Context,
  afterwards?: (run: Row) => Promise<Fields>,
): Promise<Done> {
  const runId = await soar.create(type, body, `${type}_id`);
  const message = `Started ${nounOf(type)} ${runId}.`;
  if (!timeout) return { id: runId, message };
  // An error here would invite a second run.
  return waitFor(soar, type, runId, timeout, context)
    .then(async (run) => ({ ...stateOf(type, run), ...(isFinished(run) && (await afterwards?.(run))) }))
    .catch((error) => ({
      id: runId,
      status: "unknown",
      message: `${message} Do not start it again. Waiting failed: ${describeError(error)}`,
    }));
}

const runPlaybook = changer({
  name: "soar_run_playbook",
  example: "playbook run Phishing_Triage --container-id 1 --wait 60",
  description: `Run a playbook on a container. ${WARNING}`,
  effect: "act",
  byDefault: true,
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

const MAX_SETS = 100;

/** A caller who may not read action runs does not get their results this way either. */
function mayReadResults({ gate }: Context): boolean {
  const name = "soar_get_action_run";
  return gate.caller.tools?.includes(name) !== false && mayRead({ name }, gate.permissions, gate.caller);
}

const runAction = changer({
  name: "soar_run_action",
  example: `action run "whois domain" --asset whois --container-id 1 --parameters '[{"domain": "files.example"}, {"domain": "login-payroll.example"}]' --wait 60`,
  description: `Run an action on an asset, for a container. ${WARNING} With wait it gives the results.`,
  effect: "act",
  byDefault: true,
  untrusted: true,
  input: {
    action: words,
    asset: reference,
    container_id: containerId,
    parameters: z
      .union([object, z.array(object).min(1).max(MAX_SETS)])
      .optional()
      .describe("By name, or a list of such sets."),
    name: filter.describe("The run's name."),
    wait,
  },
  positionals: ["action"],
  concealedFields: ["parameters"],
  async plan(soar, { action, container_id, parameters = {}, name = action, wait, ...input }, context) {
    const container = await readScoped(soar, "container", container_id);
    const asset = await findOne(soar, "asset", input.asset);
    const app = await appOf(soar, asset);
    const spec = await actionToRun(soar, app, asset, action);
    const sets = completedSets(spec, [parameters].flat());
    for (const set of sets) concealDeclared(set, spec.parameters, context);
    const targets = [{ app_id: app.id, assets: [asset.name], parameters: sets }];
    const body = { action: spec.action, type: spec.type, container_id, name, targets };
    const results = async (run: Row) => (mayReadResults(context) ? { results: await resultsOf(soar, run) } : {});
    return {
      acts: ["run-action"],
      kinds: typeof spec.type === "string" ? [spec.type] : "unreadable",
      targets: await targetsOf(soar, container, sets),
      revision: `${asset.id}/${app.id}/${app.app_version}`,
      preview: [
        `Run "${spec.action}" on ${titleOf("asset", asset)}, for ${titleOf("container", container)}:`,
        ...sets.flatMap((set, at) => [
          ...(sets.length > 1 ? [`Set ${at + 1} of ${sets.length}:`] : []),
          ...fieldLines(set),
        ]),
      ],
      apply: () => start(soar, "action_run", body, wait, context, results),
    };
  },
  text({ message, results: given }, style) {
    const results = objectsIn(given);
    const failed = results.filter(({ status }) => status === "failed").length;
    const tally = results.length > 1 && failed > 0 ? ` ${failed} of ${results.length} sets failed.` : "";
    return [message + tally, ...results.map((result) => indented(recordText(result, style)))].join("\n\n");
  },
  exitCode,
});

export const RUN_START_TOOLS = [runPlaybook, runAction];
