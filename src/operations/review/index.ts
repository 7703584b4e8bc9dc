import type { CommandTable } from "../command-table.ts";

export const REVIEW_COMMANDS: CommandTable = {
  diff: () => import("./diff.ts"),
  "layout-only": () => import("./layout-only.ts"),
  graph: () => import("./graph.ts"),
};
