import type { CommandTable } from "../command-table.ts";

export const LINT_COMMANDS: CommandTable = { check: () => import("./check.ts"), query: () => import("./query.ts") };
