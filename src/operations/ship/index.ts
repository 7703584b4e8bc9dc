import type { CommandTable } from "../command-table.ts";

export const SHIP_COMMANDS: CommandTable = {
  pull: () => import("./pull.ts"),
  status: () => import("./status.ts"),
  push: () => import("./push.ts"),
  soar: () => import("./tools.ts"),
};
