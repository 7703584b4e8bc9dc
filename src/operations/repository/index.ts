import type { CommandTable } from "../command-table.ts";

export const REPOSITORY_COMMANDS: CommandTable = {
  inventory: () => import("./inventory.ts"),
  rename: () => import("./rename.ts"),
};
