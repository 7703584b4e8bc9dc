import type { Operation } from "../gate/operation.ts";
import { AUTHOR_COMMANDS } from "./author/index.ts";
import type { CommandTable } from "./command-table.ts";
import { GOVERNANCE_COMMANDS } from "./governance/index.ts";
import { GUARD_COMMANDS } from "./guard/index.ts";
import { LINT_COMMANDS } from "./lint/index.ts";
import { PLAYBOOK_COMMANDS } from "./playbook/index.ts";
import { REPOSITORY_COMMANDS } from "./repository/index.ts";
import { REVIEW_COMMANDS } from "./review/index.ts";
import { RUN_COMMANDS } from "./run/index.ts";
import { SENTINELONE_COMMANDS } from "./sentinelone/index.ts";
import { SHIP_COMMANDS } from "./ship/index.ts";
import { SOAR_COMMANDS } from "./soar/index.ts";
import { TEST_COMMANDS } from "./test/index.ts";

const TABLES: CommandTable[] = [
  LINT_COMMANDS,
  PLAYBOOK_COMMANDS,
  RUN_COMMANDS,
  TEST_COMMANDS,
  { test: () => import("./record.ts") },
  REVIEW_COMMANDS,
  AUTHOR_COMMANDS,
  REPOSITORY_COMMANDS,
  { extract: () => import("./extract.ts") },
  { init: () => import("./init.ts") },
  SOAR_COMMANDS,
  SHIP_COMMANDS,
  GOVERNANCE_COMMANDS,
  GUARD_COMMANDS,
  SENTINELONE_COMMANDS,
];

/** The operations whose command starts with a word or, with no word, all of them. */
export async function loadOperations(word?: string): Promise<Operation[]> {
  const entries = TABLES.flatMap((table) => Object.entries(table)).filter(
    ([first]) => word === undefined || first === word,
  );
  const modules = await Promise.all(entries.map(([, load]) => load()));
  return [...new Set(modules.flatMap((module) => module.default))];
}
