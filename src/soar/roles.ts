// Roles and their permissions.

import { InputError } from "../platform/errors.ts";
import { objectsIn } from "../platform/json.ts";
import { assertApplied, titleOf } from "./changes.ts";
import type { Fields, Row, SoarClient } from "./client.ts";
import { findOne } from "./find.ts";

export const PERMISSION_AREAS = [
  "apps",
  "assets",
  "automation_broker",
  "case_management",
  "containers",
  "custom_lists",
  "onprem_automation",
  "playbooks",
  "system_settings",
  "users_roles",
  "workbooks",
] as const;
export const PERMISSION_VERBS = ["view", "edit", "delete", "execute"] as const;

export type Verbs = Partial<Record<(typeof PERMISSION_VERBS)[number], "allow" | "deny">>;

/** A verb that is not given is denied. */
export function permission(name: string, verbs: Verbs): Record<string, string> {
  return { name, ...Object.fromEntries(PERMISSION_VERBS.map((verb) => [verb, verbs[verb] ?? "deny"])) };
}

export function permissionsOf(given: Record<string, Verbs> = {}): Fields[] {
  return Object.entries(given).map(([area, verbs]) => permission(area, verbs));
}

/** What a role allows, in a form that two answers can be compared in. */
function grantsOf(permissions: unknown): string[] {
  const granted = (entry: Fields) =>
    PERMISSION_VERBS.filter((verb) => entry[verb] === "allow").map(
      (verb) => `${entry.name} ${entry.extra ?? ""} ${verb}`,
    );
  return objectsIn(permissions).flatMap(granted).sort();
}

export async function assertRoleStored(soar: SoarClient, roleId: number, body: Fields): Promise<string> {
  const stored = await findOne(soar, "role", roleId);
  const title = titleOf("role", stored);
  assertApplied(
    title,
    { ...stored, permissions: grantsOf(stored.permissions) },
    { ...body, permissions: grantsOf(body.permissions) },
  );
  return title;
}

export async function changeableRole(soar: SoarClient, roleReference: string | number): Promise<Row> {
  const role = await findOne(soar, "role", roleReference);
  if (role.immutable)
    throw new InputError(`${role.name} is built in, and cannot be changed or deleted. Create another role.`);
  if (role.disabled) throw new InputError(`Role ${role.id} has been deleted.`);
  return role;
}
