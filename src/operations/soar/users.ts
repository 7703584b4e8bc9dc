// Users and roles.

import * as z from "zod";
import { objectsIn } from "../../platform/json.ts";
import { assertNamed, changesIn, titleOf } from "../../soar/changes.ts";
import { where } from "../../soar/filters.ts";
import { findToRead, KINDS } from "../../soar/find.ts";
import {
  assertRoleStored,
  changeableRole,
  PERMISSION_AREAS,
  PERMISSION_VERBS,
  permissionsOf,
} from "../../soar/roles.ts";
import { confirmName, filter, newName, query, reference, words } from "../soar-fields.ts";
import { recordText, rowLines } from "../soar-text.ts";
import { changer, lister, reader } from "./define.ts";
import { deletionOf, fieldLines } from "./previews.ts";

const listUsers = lister({
  name: "soar_list_users",
  example: "user list --role admin",
  description: "List the users, automation users included.",
  input: { query, role: filter.describe("Part of a role's name.") },
  show: "id username type first_name last_name email is_active",
  list(soar, { query, role }, size, page) {
    const filters = where({ username__icontains: query, roles__name__icontains: role });
    return soar.page("ph_user", { ...KINDS.ph_user.query, ...filters }, size, page);
  },
});

const getUser = reader({
  name: "soar_get_user",
  example: "user get analyst",
  description: "Read one user.",
  input: { user_ref: reference },
  positionals: ["user_ref"],
  read: (soar, { user_ref }, context) => findToRead(soar, "ph_user", user_ref, context),
});

const listRoles = lister({
  name: "soar_list_roles",
  example: "role list",
  description: "List the roles.",
  byDefault: true,
  input: { query },
  pageSize: 200,
  show: "id name immutable description",
  list: (soar, { query }) => soar.all("role", where({ name__icontains: query })),
});

const getRole = reader({
  name: "soar_get_role",
  example: "role get Observer",
  description: "Read a role and its permissions.",
  input: { role_ref: reference },
  positionals: ["role_ref"],
  read: (soar, { role_ref }, context) => findToRead(soar, "role", role_ref, context),
  text: ({ permissions, ...role }, style) =>
    [
      recordText(role, style),
      "",
      ...rowLines(objectsIn(permissions), `name ${PERMISSION_VERBS.join(" ")} extra`, style),
    ].join("\n"),
});

const matrix = z
  .partialRecord(z.enum(PERMISSION_AREAS), z.partialRecord(z.enum(PERMISSION_VERBS), z.enum(["allow", "deny"])))
  .optional()
  .describe("By area, then by verb.");

const createRole = changer({
  name: "soar_create_role",
  example: `role create Auditor --permissions '{"containers": {"view": "allow"}}'`,
  description: "Create a role. What is not allowed is denied.",
  effect: "act",
  input: { name: words, description: z.string().default("").describe("What it is for."), permissions: matrix },
  positionals: ["name"],
  plan: async (soar, input) => ({
    acts: ["role"],
    preview: ["Create a role:", ...fieldLines(input)],
    async apply() {
      const body = { ...input, permissions: permissionsOf(input.permissions) };
      const id = await soar.create("role", body);
      return { id, message: `Created ${await assertRoleStored(soar, id, body)}.` };
    },
  }),
});

const updateRole = changer({
  name: "soar_update_role",
  example: `role update "Email Analyst" --permissions '{"playbooks": {"view": "allow"}}'`,
  description: "Change a role. In each area that is given, what is not allowed is denied; the other areas are kept.",
  effect: "act",
  input: {
    role_ref: reference,
    name: newName,
    description: z.string().optional().describe("What it is about."),
    permissions: matrix,
  },
  positionals: ["role_ref"],
  async plan(soar, { role_ref, name, description, permissions }) {
    const given = changesIn({ name, description, permissions });
    const role = await changeableRole(soar, role_ref);
    // The whole set is sent. Dropping a role's named labels, repositories or tenants would open all of them to it.
    const kept = objectsIn(role.permissions).filter((entry) => !Object.hasOwn(permissions ?? {}, String(entry.name)));
    const body = { ...given, permissions: [...kept, ...permissionsOf(permissions)] };
    return {
      acts: ["role"],
      preview: [`Change ${titleOf("role", role)}:`, ...fieldLines(given)],
      async apply() {
        await soar.post(`role/${role.id}`, body);
        return { id: role.id, changed: given, message: `Updated ${await assertRoleStored(soar, role.id, body)}.` };
      },
    };
  },
});

const deleteRole = changer({
  name: "soar_delete_role",
  example: 'role delete "Email Analyst" --confirm-name "Email Analyst"',
  description: "Delete a role. Its users lose what it allowed.",
  effect: "act",
  destructive: true,
  input: { role_ref: reference, confirm_name: confirmName },
  positionals: ["role_ref"],
  async plan(soar, { role_ref, confirm_name }) {
    const role = await changeableRole(soar, role_ref);
    assertNamed("role", role, confirm_name);
    return { ...deletionOf(soar, "role", "role", role), acts: ["role", "delete"] };
  },
});

export const USER_TOOLS = [listUsers, getUser, listRoles, getRole, createRole, updateRole, deleteRole];
