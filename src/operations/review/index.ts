import type { CommandTable } from "../command-table.ts";

export const REVIEW_COMMANDS: CommandTable = {
  diff: () => import("./diff.ts"),
  "layout-only": () => import("./layout-only.ts"),
  graph: () => import("./graph.ts"),
  docs: () => import("./docs.ts"),
  merge: () => import("./merge.ts"),
  "git-setup": () => import("./git-setup.ts"),
  "git-driver": () => import("./git-driver.ts"),
  hook: () => import("../hook.ts"),
};
