// Apps, their actions, and the assets that they are configured as.
import { REDACTED } from "../../gate/redact.ts";
import { InputError } from "../../platform/errors.ts";
import { isObject, objectsIn } from "../../platform/json.ts";
import type { Style } from "../../platform/terminal.ts";
import { withoutPasswords } from "../../soar/asset-secrets.ts";
import type { Fields, SoarClient } from "../../soar/client.ts";
import { PRETTY, where } from "../../soar/filters.ts";
import { actionsOf, findToRead, listCurrent, pickByName, type Reading } from "../../soar/find.ts";
import { filter, id, query, reference, words } from "../soar-fields.ts";
import { cellOf, rowLines } from "../soar-text.ts";
import { lister, reader } from "./define.ts";

const listApps = lister({
  name: "soar_list_apps",
  example: "app list --query proxy",
  description: "List the installed apps.",
  input: { query: filter.describe("Part of the app's or its product's name.") },
  show: "id name app_version product_vendor product_name appid",
  async list(soar, { query = "" }) {
    const apps = await listCurrent(soar, "app");
    return apps.filter(({ name, product_name }) =>
      `${name}\n${product_name}`.toLowerCase().includes(query.toLowerCase()),
    );
  },
});

async function actionsOfApp(soar: SoarClient, appReference: string | number, reading: Reading): Promise<Fields[]> {
  const app = await findToRead(soar, "app", appReference, reading);
  return (await actionsOf(soar, app.id)).map((action) => ({ ...action, _pretty_app: app.name }));
}

const listActions = lister({
  name: "soar_list_app_actions",
  example: "app actions WHOIS",
  description: "List an app's actions.",
  byDefault: true,
  input: { app_ref: reference },
  positionals: ["app_ref"],
  pageSize: 200,
  show: "id action type read_only description",
  list: (soar, { app_ref }, _size, _page, context) => actionsOfApp(soar, app_ref, context),
});

function actionLines(action: Fields, style: Style): string[] {
  const parameters = Object.entries(isObject(action.parameters) ? action.parameters : {})
    .map(([parameter, spec]): Fields => ({ ...(isObject(spec) && spec), parameter }))
    .sort((a, b) => Number(a.order) - Number(b.order));
  return [
    `${style.name(String(action.action))} of ${cellOf(action, "app")}: ${action.type}. ${action.description ?? ""}`,
    "",
    ...rowLines(parameters, "parameter data_type required contains value_list default description", style),
    "",
    ...rowLines(objectsIn(action.output), "data_path data_type contains", style, Number.POSITIVE_INFINITY),
    "",
  ];
}

const getAction = reader({
  name: "soar_get_app_action",
  example: 'app action WHOIS "whois domain"',
  description: "Read an action's parameters and output datapaths.",
  byDefault: true,
  input: { app_ref: reference, action_name: words },
  positionals: ["app_ref", "action_name"],
  read: async (soar, { app_ref, action_name }, context) =>
    pickByName(await actionsOfApp(soar, app_ref, context), ({ action }) => String(action), action_name, "action"),
  text: (action, style) => actionLines(action, style).join("\n"),
});

const findActions = lister({
  name: "soar_get_action_schema",
  example: 'action find "block url"',
  description: "Find actions by name in any app, or all of one app's, with their parameters and output datapaths.",
  input: { action_name: query, app_ref: reference.optional().describe("Only this app's: a name or id.") },
  positionals: ["action_name"],
  show: (rows, style) => rows.flatMap((action) => actionLines(action, style)),
  async list(soar, { action_name, app_ref }, size, page, context) {
    if (!action_name && !app_ref) throw new InputError("Give an action's name, an app, or both.");
    const apps = app_ref ? [await findToRead(soar, "app", app_ref, context)] : await listCurrent(soar, "app");
    if (apps.length === 0) return [];
    const filters = where({ app__in: apps.map(({ id }) => id), action__icontains: action_name });
    return soar.page("app_action", { ...filters, ...PRETTY }, size, page);
  },
});

const listAssets = lister({
  name: "soar_list_assets",
  example: "asset list",
  description: "List the assets and their apps.",
  byDefault: true,
  input: { query, app_id: id.optional().describe("Only this app's.") },
  show: "id name app product_name disabled tags description",
  async list(soar, { query, app_id }, size, page) {
    const { count, rows } = await soar.page(
      "asset",
      { ...where({ name__icontains: query, app: app_id }), ...PRETTY },
      size,
      page,
    );
    return { count, rows: rows.map((asset) => ({ ...asset, configuration: undefined })) };
  },
});

const getAsset = reader({
  name: "soar_get_asset",
  example: "asset get proxy_prod",
  description: "Read an asset's configuration, less its secrets.",
  input: { asset_ref: reference },
  positionals: ["asset_ref"],
  read: async (soar, { asset_ref }, context) =>
    withoutPasswords(soar, await findToRead(soar, "asset", asset_ref, context), REDACTED),
});

export const APP_TOOLS = [listApps, listActions, getAction, findActions, listAssets, getAsset];
