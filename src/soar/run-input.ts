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

export async function actionToRun(soar: SoarClient, app: Row, asset: Row, action: string): Promise<Row> {
  const actions = await actionsOf(soar, app.id);
  const spec = actions.find((each) => each.action === action.toLowerCase() || each.action === action);
  if (spec) return spec;
  throw new InputError(
    `${asset.name} has no action "${action}". It has: ${actions.map((each) => each.action).join(", ")}.`,
  );
}

/** Checks each set of parameters against the action. SOAR applies defaults only in its forms, so required ones are added. */
export function completedSets({ action, parameters }: Row, sets: Fields[]): Fields[] {
  const declared = isObject(parameters) ? parameters : {};
  return sets.map((given, at) => {
    const owner = sets.length > 1 ? `Set ${at + 1} of ${action}` : String(action);
    assertKnown(given, Object.keys(declared), owner);
    const set = { ...given };
    for (const [name, spec] of Object.entries(declared)) {
      if (!isObject(spec) || !spec.required) continue;
      set[name] ??= spec.default === "" ? undefined : spec.default;
      if ((set[name] ?? null) === null) throw new InputError(`${owner} needs the parameter "${name}".`);
    }
    return set;
  });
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
