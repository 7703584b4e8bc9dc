import type { CommandTable } from "../command-table.ts";

export const SHIP_COMMANDS: CommandTable = {};
