import type { CommandTable } from "../command-table.ts";

export const GOVERNANCE_COMMANDS: CommandTable = {};
