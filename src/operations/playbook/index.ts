import type { CommandTable } from "../command-table.ts";

export const PLAYBOOK_COMMANDS: CommandTable = {
  drift: () => import("./drift.ts"),
  compile: () => import("./compile.ts"),
  show: () => import("./show.ts"),
  pack: () => import("./pack.ts"),
  unpack: () => import("./unpack.ts"),
};
