// The `gate` section of the config.
import { join } from "node:path";
import * as z from "zod";
import { anyText } from "../platform/as-meant.ts";
import { type Config, configFlag, configList, defineSection } from "../platform/config.ts";
import { homeFolder } from "../platform/config-files.ts";
import { MEBIBYTE } from "../platform/limits.ts";
import { MODES } from "./operation-info.ts";
import { SEVERITIES } from "./scope.ts";

const amount = z.coerce.number().positive();
const amountOrOff = z.coerce.number().nonnegative();
const inHome = (name: string) => z.string().default(() => join(homeFolder(), name));
const word = <Words extends readonly string[]>(words: Words) => z.string().toLowerCase().pipe(z.enum(words));

const schema = z.object({
  mode: word(MODES).optional(),
  toolsets: configList.optional(),
  enable: configList.optional(),
  disable: configList.optional(),
  instructions: z.string().optional(),
  allowed_labels: configList.optional(),
  min_severity: word(SEVERITIES).optional(),
  max_result_characters: amount.default(60_000),
  redact_keys: configList.default([]),
  redact_cards: configFlag.default(false),

  allowed_hosts: configList.default([]),
  allowed_origins: configList.default([]),
  max_body_bytes: amount.default(8 * MEBIBYTE),
  rate_limit: amountOrOff.default(120),
  run_code_over_http: configFlag.default(false),
  agent_read_exceptions: configList.default([]),
  broker_max_results: amount.default(50),

  policy_file: z.string().optional(),
  approvals_dir: inHome("approvals"),
  approval_channel: z.enum(["auto", "elicit", "file"]).default("auto"),
  approval_wait_seconds: amountOrOff.default(0),
  approval_playbook: anyText.optional(),

  // Any text is taken, so that a mistyped mode refuses the writes and leaves the reads working.
  policy_mode: z.string().default(""),
  policy_service_url: z.string().optional(),
  policy_timeout_s: amount.default(5),
  policy_client_cert: z.string().optional(),
  policy_client_key: z.string().optional(),
  policy_ca: z.string().optional(),

  audit_file: inHome("audit.jsonl"),
  audit_max_bytes: amount.default(64 * MEBIBYTE),
  alert_denials: amountOrOff.default(3),
  alert_seconds: amount.default(300),
  hec_url: z.string().optional(),
  hec_token: z.string().optional(),
  hec_index: z.string().optional(),
  hec_ca_file: z.string().optional(),
  hec_verify_tls: configFlag.default(true),
});

export type GateSettings = z.output<typeof schema>;

const GATE = defineSection({
  name: "gate",
  schema,
  variables: {
    mode: "SOAR_MCP_MODE",
    allowed_labels: "SOAR_MCP_ALLOWED_LABELS",
    min_severity: "SOARCTL_MIN_SEVERITY",
    toolsets: "SOARCTL_TOOLSETS",
    allowed_hosts: "SOARCTL_ALLOWED_HOSTS",
    policy_file: "SOARCTL_POLICY",
    approvals_dir: "GUARD_APPROVAL_DIR",
    audit_file: "GUARD_AUDIT_PATH",
    hec_token: "SOARCTL_HEC_TOKEN",
  },
  paths: [
    "policy_file",
    "approvals_dir",
    "policy_client_cert",
    "policy_client_key",
    "policy_ca",
    "audit_file",
    "hec_ca_file",
  ],
});

/** Settings from plain values, with the defaults for the rest. */
export function gateSettings(values: z.input<typeof schema>): GateSettings {
  return schema.parse(values);
}

/** The user's settings. Of a file that is merely found, only what narrows them counts. */
export function readGateSettings(config: Config): GateSettings {
  const own = config.read(GATE);
  const found = config.readFound(GATE);
  const labelLists = [own.allowed_labels, found.allowed_labels].filter((list): list is string[] =>
    Boolean(list?.length),
  );
  return {
    ...own,
    mode: own.mode && MODES.find((mode) => mode === own.mode || mode === found.mode),
    disable: [...(own.disable ?? []), ...(found.disable ?? [])],
    allowed_labels: labelLists[0]?.filter((label) => labelLists.every((list) => list.includes(label))),
    min_severity: SEVERITIES.findLast((severity) => severity === own.min_severity || severity === found.min_severity),
  };
}

/** The mode that a found file asks for, which is never granted on its word. */
export function foundMode(config: Config) {
  return config.readFound(GATE).mode;
}
