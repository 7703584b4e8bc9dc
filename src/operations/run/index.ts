import type { CommandTable } from "../command-table.ts";

export const RUN_COMMANDS: CommandTable = {
  run: () => import("./run.ts"),
};
