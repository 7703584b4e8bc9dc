import type { CommandTable } from "../command-table.ts";

export const TEST_COMMANDS: CommandTable = { test: () => import("./test.ts") };
