// An app declares which parameters of its actions are passwords, under any name, and the records of a run repeat them.
import { isObject, objectsIn } from "../platform/json.ts";

type Fields = Record<string, unknown>;

/** The parameters that one action got on one app. */
interface Use {
  app: unknown;
  action: unknown;
  sets: unknown[];
}

/** The paths whose answers hold action runs or app runs. */
export const RUN_RECORDS = /^(app_run|action_run)\b|^(container|playbook_run)\/[^/]+\/actions$/;

/** If the app does not say which they are, any text may be one. */
export function passwordsIn(values: Fields, declared: unknown): unknown[] {
  const isPassword = (key: string) =>
    isObject(declared)
      ? isObject(declared[key]) && declared[key].data_type === "password"
      : typeof values[key] === "string";
  return Object.keys(values).flatMap((key) => (isPassword(key) ? [values[key]] : []));
}

/** `actionsOf` gives an app's actions, or none if they cannot be read. */
export async function passwordsInRuns(
  answer: unknown,
  actionsOf: (app: number) => Promise<Fields[]>,
): Promise<unknown[]> {
  const records = objectsIn(isObject(answer) && Array.isArray(answer.data) ? answer.data : [answer].flat());
  const found = records.flatMap(usesIn).map(async ({ app, action, sets }) => {
    const given = sets.filter(isObject);
    // A prompt has no app.
    if (given.length === 0 || !app) return [];
    const actions = Number(app) > 0 ? await actionsOf(Number(app)) : [];
    const fitting = actions.filter((declared) => action === undefined || declared.action === action);
    const declarations = fitting.length > 0 ? fitting.map(({ parameters }) => parameters ?? {}) : [undefined];
    return given.flatMap((set) => declarations.flatMap((declared) => passwordsIn(set, declared)));
  });
  return (await Promise.all(found)).flat();
}

/** An app run has them in its results, and an action run in its targets. */
function usesIn({ app, action, result_data, targets }: Fields): Use[] {
  return [
    { app, action, sets: objectsIn(result_data).map(({ parameter }) => parameter) },
    ...objectsIn(targets).map(({ app_id, parameters }) => ({ app: app_id, action, sets: objectsIn(parameters) })),
  ];
}
