import type { CommandTable } from "../command-table.ts";

export const SENTINELONE_COMMANDS: CommandTable = {};
