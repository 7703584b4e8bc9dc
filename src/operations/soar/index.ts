import type { CommandTable } from "../command-table.ts";

export const SOAR_COMMANDS: CommandTable = { soar: () => import("./tools.ts") };
