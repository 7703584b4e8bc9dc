import * as z from "zod";
import { KINDS } from "../../analysis/mentions.ts";
import { defineOperation } from "../../gate/operation.ts";
import { ExitCode } from "../../platform/errors.ts";
import type { Style } from "../../platform/terminal.ts";
import { count, firstFew } from "../../platform/text.ts";
import { type Item, takeInventory } from "../../project/inventory/inventory.ts";
import { paths } from "../batch.ts";

const USERS_SHOWN = 3;

export default defineOperation({
  name: "repository_inventory",
  description:
    "List the assets, apps, actions, playbooks, functions, lists and labels in use, and who uses each. " +
    "It reads graphs, custom code and classic playbooks, and marks what nothing calls and what is called but missing.",
  toolset: "repository",
  byDefault: false,
  effect: "read-files",
  input: z.object({
    paths,
    name: z.string().optional().describe("Only the thing of this name, with all that a change to it would reach."),
  }),
  command: {
    words: "inventory",
    positionals: ["paths"],
    examples: ["fixtures/playbooks", "fixtures/playbooks --name defang_url"],
  },

  run: ({ paths, name }, context) => takeInventory(paths, context, name),

  text(inventory, style, { name }) {
    const section = (title: string, lines: string[]) => (lines.length > 0 ? [style.bold(title), ...lines, ""] : []);
    const { playbooks, functions, computed, errors } = inventory;
    const marked = (mark: "unused" | "missing") => [...playbooks, ...functions].filter((item) => item[mark]).length;
    const totals = KINDS.map((kind) => count(inventory[kind].length, kind.slice(0, -1))).join(", ");
    const isFound = KINDS.some((kind) => inventory[kind].length > 0);
    return [
      ...KINDS.flatMap((kind) =>
        section(
          kind.replace(/^./, (initial) => initial.toUpperCase()),
          inventory[kind].flatMap((item) => itemLines(item, style)),
        ),
      ),
      ...section(
        "Names that are worked out as the code runs",
        computed.map(({ path, line, kind, code }) => `  ${path}:${line}: ${kind.slice(0, -1)} ${style.dim(code)}`),
      ),
      ...errors.map((message) => `${style.bad("error")} ${message}`),
      ...(name === undefined
        ? [style.bold(`${totals}; ${marked("unused")} unused, ${marked("missing")} missing`)]
        : []),
      ...(isFound ? [] : [`Nothing here is named "${name}".`]),
    ]
      .join("\n")
      .trimEnd();
  },
  exitCode: ({ errors, bug }) => (bug ? ExitCode.bug : errors.length > 0 ? ExitCode.badInput : ExitCode.ok),
});

function itemLines({ name, used_by: users, unused, missing, reaches }: Item, style: Style): string[] {
  const head = `  ${style.name(name)}${missing ? ` ${style.bad("missing")}` : ""}`;
  if (users.length === 0) return [`${head}: ${unused ? style.bad("unused") : style.dim("nothing calls it")}`];
  if (reaches) {
    const direct = new Set(users);
    return [head, ...reaches.map((path) => `    ${direct.has(path) ? "used by" : "reaches"} ${path}`)];
  }
  return [`${head}: ${style.dim(firstFew(users, USERS_SHOWN))}`];
}
