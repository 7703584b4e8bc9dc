// Reads an instance's catalogue. Fields are copied by name, so no setting of an asset and no row of a list can get in.
import { callOf } from "../analysis/callees.ts";
import { assetsOf, childForm, functionForm } from "../analysis/forms.ts";
import {
  type Action,
  CATALOGUE_VERSION,
  type Catalogue,
  type CustomFunction,
  type Port,
  type Terms,
} from "../lint/live/catalogue.ts";
import { isObject, objectsIn } from "../platform/json.ts";
import type { Block } from "../playbook/schema.ts";
import type { Rename } from "../refactor/instance-names.ts";
import { unlessStatus } from "../soar/answer.ts";
import type { Fields, Row, SoarClient } from "../soar/client.ts";
import { actionsOf, appReferenceOf, listCurrent } from "../soar/find.ts";
import { instanceNameOf } from "../sources/instance.ts";

/** Reads one part, which the account may not be allowed to. */
type Part = <Found>(what: string, reading: Promise<Found>) => Promise<Found | undefined>;
type Names = (name: string) => boolean;

const ALL: Names = () => true;

/** A part that the account may not read is left out, with a remark. */
export async function fetchCatalogue(soar: SoarClient, remark: (text: string) => void): Promise<Catalogue> {
  const part: Part = async (what, reading) => {
    const found = await reading.catch(unlessStatus(403, 404));
    if (!found)
      remark(`This account may not read the ${what} of ${instanceNameOf(soar).instance}, so they are not checked.`);
    return found;
  };
  const [apps, callees, lists, options, terms] = await Promise.all([
    appsOf(soar, part, ALL),
    calleesOf(soar, part, ALL),
    part("custom lists", listCurrent(soar, "decided_list")),
    part("labels", soar.get("container_options")),
    termsOf(soar, part),
  ]);
  return {
    version: CATALOGUE_VERSION,
    ...instanceNameOf(soar),
    ...apps,
    ...callees,
    lists: lists?.map(({ name }) => String(name)).sort(),
    labels:
      options &&
      texts(options.label)
        .filter((label) => soar.scope.labels?.includes(label) ?? true)
        .sort(),
    ...terms,
  };
}

/** Just enough of a catalogue to fill some blocks. No rule may judge by it, since it leaves the rest out. */
export async function fetchForms(soar: SoarClient, blocks: Block[], rename: Rename): Promise<Catalogue> {
  const part: Part = (_what, reading) => reading;
  const assets = blocks
    .flatMap((block) => (block.type === "action" ? assetsOf(block) : []))
    .map((asset) => rename("assets", asset).toLowerCase());
  const called = blocks.flatMap((block) => callOf(block)?.name ?? []);
  const [apps, callees] = await Promise.all([
    assets.length > 0 ? appsOf(soar, part, (name) => assets.includes(name.toLowerCase())) : {},
    called.length > 0 ? calleesOf(soar, part, (name) => called.includes(name)) : {},
  ]);
  return { version: CATALOGUE_VERSION, ...instanceNameOf(soar), ...apps, ...callees };
}

async function appsOf(soar: SoarClient, part: Part, isWanted: Names): Promise<Pick<Catalogue, "assets" | "apps">> {
  const [apps, all] = await Promise.all([
    part("apps", listCurrent(soar, "app")),
    part("assets", listCurrent(soar, "asset")),
  ]);
  const assets = all?.filter(({ name }) => isWanted(String(name)));
  const appOf = (asset: Row) => {
    const reference = appReferenceOf(asset);
    return apps?.find(({ id, name }) => String(id) === reference || name === reference);
  };
  // An app with no asset cannot run, and a stock instance has a hundred of them.
  const used = [...new Set(assets?.flatMap((asset) => appOf(asset) ?? []))];
  const described = used.map(async ({ id, name, appid }) => ({
    id,
    name: String(name),
    // Early editors knew an app by its number.
    appId: typeof appid === "string" && appid ? appid : id,
    actions: byName((await actionsOf(soar, id)).map(actionOf)),
  }));
  return {
    assets:
      assets &&
      byName(assets.map((row) => ({ name: String(row.name), app: appOf(row)?.id, disabled: !!row.disabled }))),
    apps: await part("apps' actions", Promise.all(described).then(byName)),
  };
}

async function calleesOf(
  soar: SoarClient,
  part: Part,
  isWanted: Names,
): Promise<Pick<Catalogue, "functions" | "playbooks" | "inputPlaybooks">> {
  const repositories = soar
    .all("scm")
    .then((rows) => new Map<unknown, unknown>(rows.map(({ id, name }) => [id, name])));
  const [functions, rows] = await Promise.all([
    part("custom functions", Promise.all([functionsOf(soar, isWanted), repositories])),
    part("playbooks", Promise.all([listCurrent(soar, "playbook"), repositories])),
  ]);
  const playbooks =
    rows && byName(rows[0].map((row) => ({ name: `${rows[1].get(row.scm)}/${row.name}`, ...childForm(row) })));
  return {
    functions: functions && byName(functions[0].map((row) => functionOf(row, functions[1].get(row.scm_id)))),
    playbooks: playbooks?.map(({ name }) => name),
    inputPlaybooks: playbooks?.flatMap(({ name, type, inputs }) => (type === "data" ? { name, inputs } : [])),
  };
}

async function termsOf(soar: SoarClient, part: Part): Promise<Pick<Catalogue, Terms>> {
  const names = async (what: string, reading: Promise<Row[]>, field = "name") =>
    (await part(what, reading))
      ?.filter((row) => !row.disabled && row.is_active !== false)
      .map((row) => String(row[field]))
      .sort();
  const [roles, users, statuses, severities, workbooks, cefFields] = await Promise.all([
    names("roles", listCurrent(soar, "role")),
    names("users", listCurrent(soar, "ph_user"), "username"),
    names("statuses", soar.all("container_status")),
    names("severities", soar.all("severity")),
    names("workbooks", listCurrent(soar, "workbook_template")),
    names("CEF fields", soar.all("cef")),
  ]);
  return { roles, users, statuses, severities, workbooks, cefFields };
}

/** A list gives neither a function's repository nor its inputs. Playbooks call only what is published. */
async function functionsOf(soar: SoarClient, isWanted: Names): Promise<Row[]> {
  const rows = await listCurrent(soar, "custom_function");
  const published = rows.filter(({ name, draft_mode }) => !draft_mode && isWanted(String(name)));
  return Promise.all(published.map(({ id }) => soar.get(`custom_function/${id}`)));
}

/** From a function's record or its `.json`, which agree in these fields. */
export function functionOf(fields: Fields, repository: unknown): CustomFunction {
  const { description, inputs } = functionForm(fields);
  return {
    name: `${repository}/${fields.name}`,
    description,
    parameters: inputs,
    outputs: objectsIn(fields.outputs).map((output) => ({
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
  const parameter = (name: string, spec: Fields): Port => {
    const isKept = spec.required === true && typeof spec.default !== "object" && spec.data_type !== "password";
    const preset = isKept ? (spec.default as Port["default"]) : undefined;
    return { ...port(name, spec), required: spec.required === true && preset === undefined, default: preset };
  };
  return {
    name: String(action),
    type: String(type),
    parameters: Object.entries(isObject(parameters) ? parameters : {}).flatMap(([name, spec]) =>
      isObject(spec) ? parameter(name, spec) : [],
    ),
    outputs: objectsIn(output).map((spec) => port(String(spec.data_path).replace(/^action_result\./, ""), spec)),
  };
}

const texts = (list: unknown) => (Array.isArray(list) ? list.map(String) : []);

function byName<Named extends { name: string }>(items: Named[]): Named[] {
  return items.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}
