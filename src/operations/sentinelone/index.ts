import type { CommandTable } from "../command-table.ts";

export const SENTINELONE_COMMANDS: CommandTable = {
  s1: () => import("./toolset.ts"),
};
