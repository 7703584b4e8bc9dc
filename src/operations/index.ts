import type { Operation } from "../gate/operation.ts";
import type { CommandTable } from "./command-table.ts";
import { LINT_COMMANDS } from "./lint/index.ts";
import { PLAYBOOK_COMMANDS } from "./playbook/index.ts";

const TABLES: CommandTable[] = [LINT_COMMANDS, PLAYBOOK_COMMANDS];

/** The operations whose command starts with a word or, with no word, all of them. */
export async function loadOperations(word?: string): Promise<Operation[]> {
  const entries = TABLES.flatMap((table) => Object.entries(table)).filter(
    ([first]) => word === undefined || first === word,
  );
  const modules = await Promise.all(entries.map(([, load]) => load()));
  return [...new Set(modules.flatMap((module) => module.default))];
}
