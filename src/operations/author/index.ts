import type { CommandTable } from "../command-table.ts";

export const AUTHOR_COMMANDS: CommandTable = {};
