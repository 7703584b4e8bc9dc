// What a run is given: whether it fits, and what it may be aimed at.

import { InputError } from "../platform/errors.ts";
import { isObject, objectsIn } from "../platform/json.ts";
import { didYouMean } from "../platform/text.ts";
import type { Fields, Row, SoarClient } from "./client.ts";
import { where } from "./filters.ts";
import { actionsOf } from "./find.ts";

function assertKnown(given: Fields, names: string[], owner: string): void {
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new InputError(
      `${owner} takes no "${unknown}".${didYouMean(unknown, names)} It takes: ${names.join(", ") || "nothing"}.`,
    );
}

export function assertTakesInputs(playbook: Row, inputs?: Fields): void {
  const takes = objectsIn(playbook.input_spec).map(({ name }) => String(name));
  if (inputs && "input_spec" in playbook) assertKnown(inputs, takes, String(playbook.name));
}

/** The action of an asset's app, once the parameters are known to fit it. */
export async function actionToRun(soar: SoarClient, app: Row, asset: Row, action: string, parameters: Fields) {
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
  return spec;
}

/** Everything that a run on a container may be aimed at. */
export async function targetsOf(
  soar: SoarClient,
  container: Row,
  parameters: unknown,
): Promise<string[] | "unreadable"> {
  const artifacts = await soar.all("artifact", where({ container_id: container.id })).catch(() => undefined);
  if (!artifacts) return "unreadable";
  return [...new Set(textsIn([parameters, artifacts.map(({ name, label, cef }) => [name, label, cef])]))];
}

function textsIn(value: unknown): string[] {
  if (value === null || value === undefined) return [];
  return typeof value === "object" ? Object.values(value).flatMap(textsIn) : [String(value)];
}
