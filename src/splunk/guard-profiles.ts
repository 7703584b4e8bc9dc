// The three ready-made policies, as they are written to a file.
import { READING_COMMANDS } from "../languages/spl/commands.ts";
import { type GuardPolicy, policySchema } from "./guard-policy.ts";
import { ADMIN_TOOLS, AUTHORING_TOOLS, OPERATOR_TOOLS, READ_TOOLS, SEARCH_TOOLS } from "./mcp-tools.ts";

export const PROFILES = ["strict", "engineer", "audit-only"] as const;
export type Profile = (typeof PROFILES)[number];

const ANALYST_INDEXES = ["main", "wineventlog", "dns", "network", "os", "web"];
const DENIED_COMMANDS = ["rest", "erex"];

/** `indexes`, if given, is the scope of every role. */
export function profileDocument(profile: Profile, indexes?: string[]) {
  if (profile === "audit-only") {
    return {
      version: 1,
      profile,
      defaults: { role: "observer", unknown_tool: "allow" },
      preflight: { enabled: false },
      spl: { use_splunk_parser: false, require_parser: false },
      roles: { observer: { indexes: indexes ?? ["*"] } },
      extras: { resources: "allow", prompts: "allow" },
    };
  }
  const allowed = READING_COMMANDS.filter((command) => !DENIED_COMMANDS.includes(command)).sort();
  const limits =
    profile === "strict"
      ? { earliest_floor: "-30d", max_events: 1000, allowed_commands: allowed }
      : { earliest_floor: "-90d", max_events: 5000 };
  return {
    version: 1,
    profile,
    defaults: { role: profile === "strict" ? "analyst" : "engineer", unknown_tool: "deny" },
    spl: { denied_commands: DENIED_COMMANDS, ...limits },
    roles: {
      analyst: {
        indexes: indexes ?? ANALYST_INDEXES,
        tools: {
          allow: READ_TOOLS,
          inspect: SEARCH_TOOLS,
          deny: [...OPERATOR_TOOLS, ...AUTHORING_TOOLS, ...ADMIN_TOOLS],
        },
      },
      engineer: {
        indexes: indexes ?? ["*"],
        tools: {
          allow: [...READ_TOOLS, ...OPERATOR_TOOLS],
          inspect: SEARCH_TOOLS,
          approve: AUTHORING_TOOLS,
          deny: ADMIN_TOOLS,
        },
      },
    },
  };
}

export function profilePolicy(profile: Profile, indexes?: string[]): GuardPolicy {
  return policySchema.parse(profileDocument(profile, indexes));
}
