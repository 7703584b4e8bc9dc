// Reads an instance's catalogue. Fields are copied by name, so no setting of an asset and no row of a list can get in.
import { type Action, CATALOGUE_VERSION, type Callable, type Catalogue, type Port } from "../lint/live/catalogue.ts";
import { isObject, objectsIn } from "../platform/json.ts";
import { unlessStatus } from "../soar/answer.ts";
import type { Fields, Row, SoarClient } from "../soar/client.ts";
import { actionsOf, appReferenceOf, listCurrent } from "../soar/find.ts";
import { instanceNameOf } from "../sources/instance.ts";

/** A part that the account may not read is left out, with a remark. */
export async function fetchCatalogue(soar: SoarClient, remark: (text: string) => void): Promise<Catalogue> {
  const part = async <Part>(what: string, reading: Promise<Part>) => {
    const found = await reading.catch(unlessStatus(403, 404));
    if (!found)
      remark(`This account may not read the ${what} of ${instanceNameOf(soar).instance}, so they are not checked.`);
    return found;
  };
  const repositories = soar
    .all("scm")
    .then((rows) => new Map<unknown, unknown>(rows.map(({ id, name }) => [id, name])));
  const [apps, assets, functions, playbooks, lists, options] = await Promise.all([
    part("apps", listCurrent(soar, "app")),
    part("assets", listCurrent(soar, "asset")),
    part("custom functions", Promise.all([functionsOf(soar), repositories])),
    part("playbooks", Promise.all([listCurrent(soar, "playbook"), repositories])),
    part("custom lists", listCurrent(soar, "decided_list")),
    part("labels", soar.get("container_options")),
  ]);
  const appOf = (asset: Row) => {
    const reference = appReferenceOf(asset);
    return apps?.find(({ id, name }) => String(id) === reference || name === reference);
  };
  // An app with no asset cannot run, and a stock instance has a hundred of them.
  const used = [...new Set(assets?.flatMap((asset) => appOf(asset) ?? []))];
  const described = used.map(async ({ id, name }) => {
    return { id, name: String(name), actions: byName((await actionsOf(soar, id)).map(actionOf)) };
  });
  return {
    version: CATALOGUE_VERSION,
    ...instanceNameOf(soar),
    assets:
      assets &&
      byName(assets.map((row) => ({ name: String(row.name), app: appOf(row)?.id, disabled: !!row.disabled }))),
    apps: await part("apps' actions", Promise.all(described).then(byName)),
    functions: functions && byName(functions[0].map((row) => functionOf(row, functions[1].get(row.scm_id)))),
    playbooks: playbooks?.[0].map(({ scm, name }) => `${playbooks[1].get(scm)}/${name}`).sort(),
    lists: lists?.map(({ name }) => String(name)).sort(),
    labels:
      options &&
      texts(options.label)
        .filter((label) => soar.scope.labels?.includes(label) ?? true)
        .sort(),
  };
}

/** A list gives neither a function's repository nor its inputs. Playbooks call only what is published. */
async function functionsOf(soar: SoarClient): Promise<Row[]> {
  const published = (await listCurrent(soar, "custom_function")).filter(({ draft_mode }) => !draft_mode);
  return Promise.all(published.map(({ id }) => soar.get(`custom_function/${id}`)));
}

/** From a function's record or its `.json`, which agree in these fields. */
export function functionOf({ name, inputs, outputs }: Fields, repository: unknown): Callable {
  return {
    name: `${repository}/${name}`,
    parameters: objectsIn(inputs).map((input) => ({ name: String(input.name), contains: texts(input.contains_type) })),
    outputs: objectsIn(outputs).map((output) => ({
      name: String(output.data_path).replace(/^\*\./, ""),
      contains: texts(output.contains_type),
    })),
  };
}

export function actionOf({ action, type, parameters, output }: Row): Action {
  const port = (name: string, { data_type, contains }: Fields): Port => ({
    name,
    type: typeof data_type === "string" ? data_type : undefined,
    contains: texts(contains),
  });
  return {
    name: String(action),
    type: String(type),
    parameters: Object.entries(isObject(parameters) ? parameters : {}).flatMap(([name, spec]) =>
      // One with a default need not be given.
      isObject(spec) ? { ...port(name, spec), required: spec.required === true && spec.default === undefined } : [],
    ),
    outputs: objectsIn(output).map((spec) => port(String(spec.data_path).replace(/^action_result\./, ""), spec)),
  };
}

const texts = (list: unknown) => (Array.isArray(list) ? list.map(String) : []);

function byName<Named extends { name: string }>(items: Named[]): Named[] {
  return items.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}
