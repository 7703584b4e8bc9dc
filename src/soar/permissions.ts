// The vocabulary of a role's permissions.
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
