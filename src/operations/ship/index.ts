import type { CommandTable } from "../command-table.ts";

export const SHIP_COMMANDS: CommandTable = {
  pull: () => import("./pull.ts"),
  status: () => import("./status.ts"),
  push: () => import("./push.ts"),
  doctor: () => import("./doctor.ts"),
  soar: () => import("./tools.ts"),
};
