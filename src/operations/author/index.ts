import type { CommandTable } from "../command-table.ts";

export const AUTHOR_COMMANDS: CommandTable = {
  new: () => import("./new.ts"),
  edit: () => import("./edit.ts"),
  spec: () => import("./spec.ts"),
  block: () => import("./block.ts"),
  "block builders": () => import("./builders.ts"),
  "block reference": () => import("./reference.ts"),
};
