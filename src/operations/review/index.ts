import type { CommandTable } from "../command-table.ts";

export const REVIEW_COMMANDS: CommandTable = {};
