import type { CommandTable } from "../command-table.ts";

export const GOVERNANCE_COMMANDS: CommandTable = {
  mcp: () => import("./client-config.ts"),
  token: () => import("./token.ts"),
  approval: () => import("./approval.ts"),
  policy: () => import("./policy.ts"),
  halt: () => import("./halt.ts"),
  audit: () => import("./audit.ts"),
};
