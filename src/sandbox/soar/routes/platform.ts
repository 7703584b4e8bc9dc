// Apps, assets, users, roles and the instance's own settings.
import type { Row } from "../../../soar/client.ts";
import { type Call, childrenOf, known, type Routes, readable, requireFields, saved } from "../route.ts";
import { Refusal } from "../store.ts";
import { TABLES, type TableName, words } from "../tables.ts";

const PLAIN_TABLES = `app app_action asset cluster_node feature_flag ingestion_status container_status severity cef
  custom_field workbook_template workbook_phase_template workbook_task_template`;
const DOCUMENTS = "version system_info license health system_settings";
const ROLE_FIELDS = "name description permissions";

function changeableRole({ store, id }: Call): Row {
  const role = store.get("role", id);
  if (role.disabled) throw new Refusal(404, "Requested item not found");
  if (role.immutable) throw new Refusal(403, "A built-in role cannot be changed.");
  return role;
}

export const PLATFORM_ROUTES: Routes = {
  ...Object.assign({}, ...words(PLAIN_TABLES).map((type) => readable(type as TableName))),
  ...Object.fromEntries(
    words(DOCUMENTS).map((name) => [`GET ${name}`, ({ store }: Call) => store.documents.get(name)]),
  ),
  ...readable("role", (role) => !role.disabled),
  ...readable(
    "ph_user",
    (user, { query }) => user.type !== "automation" || query.has("include_automation") || query.has("_filter_type__in"),
  ),
  "GET app/:id/actions": childrenOf("app", "app_action"),
  "GET feature_flag/:id": ({ store, id }) => store.named("feature_flag", id),
  "GET ph_user/:id/token": ({ store, id }) => ({
    key: `hashed-key-of-user-${store.get("ph_user", id).id}`,
    expires_on: null,
  }),

  // The whole asset is replaced, so a field that is left out is lost.
  "POST asset/:id"({ store, id, body }) {
    const asset = store.get("asset", id);
    for (const field of words(TABLES.asset.fields)) asset[field] = body[field] ?? null;
    return saved(asset);
  },

  "POST role"({ store, body }) {
    requireFields(body, "name");
    if (store.where("role", { name: body.name, disabled: false }).length > 0)
      throw new Refusal(400, `A role named "${body.name}" already exists.`);
    return saved(store.add("role", known(body, ROLE_FIELDS)));
  },
  "POST role/:id": (call) => saved(Object.assign(changeableRole(call), known(call.body, ROLE_FIELDS))),
  "DELETE role/:id": (call) => saved(Object.assign(changeableRole(call), { disabled: true })),
};
