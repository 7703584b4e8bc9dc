import type { CommandTable } from "../command-table.ts";

export const GUARD_COMMANDS: CommandTable = {
  guard: () => import("./check.ts"),
};
