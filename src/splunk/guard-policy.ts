// The guard's policy file. It is splunk-mcp-guard's, with a few more keys, and a misspelt key is an error.
import * as z from "zod";
import type { SearchRules } from "../languages/spl/rules.ts";
import { ageOf } from "../languages/spl/time.ts";
import { needsValue } from "../platform/as-meant.ts";
import { readYaml } from "../platform/config-files.ts";
import { InputError } from "../platform/errors.ts";
import { didYouMean } from "../platform/text.ts";

/** Strictest first. */
const TOOL_CLASSES = ["deny", "approve", "inspect", "allow"] as const;
export type ToolClass = (typeof TOOL_CLASSES)[number];

function section<Shape extends z.ZodRawShape>(shape: Shape) {
  const known = Object.keys(shape);
  const fields = z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? issue.keys
            .map((key) => `there is no key "${key}".${didYouMean(key, known)}`)
            .join(" ")
            .replace(/\.$/, "")
        : undefined,
  });
  return fields.prefault({} as z.input<typeof fields>);
}

/** splunk-mcp-guard reads YAML 1.1, in which `yes` and `off` are booleans. */
const flag = z.union([z.boolean(), z.stringbool()], "expected true or false");
const text = z.union([z.string(), z.number().transform(String)], "expected text");
const names = z.array(text);
const lowerCaseNames = z.array(text.transform((name) => name.toLowerCase()));
const number = z.union(
  [
    z.number(),
    z
      .string()
      .regex(/^\d+(\.\d+)?$/)
      .transform(Number),
  ],
  "expected a number",
);
const seconds = number.pipe(z.number().positive().max(86_400));
const amount = number.pipe(z.int().positive());
const access = z.enum(["allow", "deny"]).default("deny");

const role = section({
  // An empty list allows none, and an absent one can allow all.
  indexes: needsValue(lowerCaseNames.optional()),
  lookups: needsValue(names.optional()),
  datamodels: needsValue(names.optional()),
  alert_actions: names.default([]),
  tools: section({
    allow: names.default([]),
    inspect: names.default([]),
    approve: names.default([]),
    deny: names.default([]),
  }),
  spl_args: z.record(z.string(), z.union([names, z.string().transform((name) => [name])])).default({}),
});

const FORBIDDEN_GRANTS = [
  "can_delete",
  "delete_by_keyword",
  "admin_all_objects",
  "edit_user",
  "edit_roles",
  "edit_roles_grantable",
  "change_authentication",
];

export const policySchema = section({
  version: number.pipe(z.literal(1)).default(1),
  profile: z.string().default("custom"),
  principals: z.record(z.string(), z.string()).default({}),
  defaults: section({ role: z.string().default("analyst"), unknown_tool: z.enum(TOOL_CLASSES).default("deny") }),
  identity: section({
    source: z.enum(["env", "header", "none"]).default("env"),
    env_var: z.string().default("GUARD_PRINCIPAL"),
    header: z.string().default("X-Guard-Principal"),
    default_principal: z.string().default("anonymous"),
    proxy_secret_env: z.string().default("GUARD_PROXY_SECRET"),
    proxy_secret_header: z.string().default("X-Guard-Proxy-Secret"),
  }),
  preflight: section({
    enabled: flag.default(true),
    refuse_if_backend_has: names.default(FORBIDDEN_GRANTS),
    override_env: z.string().default("GUARD_ALLOW_OVERPRIVILEGED"),
  }),
  spl: section({
    use_splunk_parser: flag.default(true),
    require_parser: flag.default(true),
    allowed_commands: lowerCaseNames.default([]),
    denied_commands: lowerCaseNames.default([]),
    custom_commands: lowerCaseNames.default([]),
    max_events: amount.default(1000),
    earliest_floor: text
      .refine((floor) => ageOf(floor, 0) !== undefined, "expected a time such as -30d, or 0 for no limit")
      .default("-30d"),
    forbid_wildcard_index: flag.default(true),
    require_index: flag.default(true),
  }),
  roles: z.record(z.string(), role).default({}),
  approval: section({
    mode: z.enum(["auto", "elicit", "file"]).default("auto"),
    dir: z.string().default("./guard-approvals"),
    // Most clients give up after a minute, and the assistant would never hear that its call is held.
    timeout_seconds: seconds.default(20),
    poll_seconds: seconds.default(1),
  }),
  audit: section({
    path: z.string().default("./guard-audit.jsonl"),
    alert_on_denied: flag.default(true),
    denied_threshold: amount.default(3),
    window_seconds: seconds.default(300),
    hec_url: z.string().optional(),
    hec_token_env: z.string().default("GUARD_HEC_TOKEN"),
    hec_verify_tls: flag.default(true),
    hec_ca_bundle: z.string().optional(),
    hec_index: z.string().optional(),
    redact_arg_keys: names.default(["password", "token", "secret", "authorization"]),
  }),
  output: section({
    tag_untrusted: flag.default(true),
    detect_injection: flag.default(true),
    redact_secrets: flag.default(true),
  }),
  extras: section({ resources: access, prompts: access }),
}).superRefine(({ roles, defaults, principals }, context) => {
  const defined = Object.keys(roles);
  const uses = [
    ["defaults", "role", defaults.role],
    ...Object.entries(principals).map((use) => ["principals", ...use]),
  ];
  for (const [part = "", key = "", name = ""] of uses) {
    const message = `there is no role "${name}" under roles, which has ${defined.join(", ") || "none"}`;
    if (!defined.includes(name)) context.addIssue({ code: "custom", path: [part, key], message });
  }
});

export type GuardPolicy = z.output<typeof policySchema>;
export type Role = z.output<typeof role>;

export function readPolicy(path: string): Promise<GuardPolicy> {
  return readYaml(path, policySchema);
}

export function roleNameOf({ principals, defaults }: GuardPolicy, principal: string): string {
  const listed = Object.entries(principals).find(([name]) => name.toLowerCase() === principal.toLowerCase());
  return listed?.[1] ?? defaults.role;
}

export function roleIn({ roles, defaults }: GuardPolicy, name = defaults.role): Role {
  if (Object.hasOwn(roles, name)) return roles[name] as Role;
  const known = Object.keys(roles);
  throw new InputError(`There is no role "${name}".${didYouMean(name, known) || ` There are: ${known.join(", ")}.`}`);
}

export function classOf({ defaults }: GuardPolicy, { tools }: Role, tool: string): ToolClass {
  return TOOL_CLASSES.find((toolClass) => tools[toolClass].includes(tool)) ?? defaults.unknown_tool;
}

/** A role that is kept to some indexes reads no lookup or data model unless it lists them. */
export function searchRulesOf({ spl }: GuardPolicy, role: Role): SearchRules {
  const limited = (scope: string[] | undefined) => (scope?.includes("*") ? undefined : scope);
  const indexes = limited(role.indexes);
  return {
    allowedCommands: spl.allowed_commands.length > 0 ? spl.allowed_commands : undefined,
    deniedCommands: spl.denied_commands,
    customCommands: spl.custom_commands,
    indexes,
    lookups: limited(role.lookups ?? (indexes && [])),
    datamodels: limited(role.datamodels ?? (indexes && [])),
    requireIndex: spl.require_index,
    forbidWildcardIndex: spl.forbid_wildcard_index,
    floor: spl.earliest_floor,
  };
}
