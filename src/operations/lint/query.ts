import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { compileQuery, FIELDS, TARGETS } from "../../lint/query.ts";
import { ExitCode } from "../../platform/errors.ts";
import { count } from "../../platform/text.ts";
import { eachPair } from "../../project/batch.ts";
import { withClassicGraph } from "../../project/classic.ts";
import { matchesIn, prefixingErrors } from "../../project/query.ts";
import { paths } from "../batch.ts";

type Searched = { status: "searched"; isClassic: boolean; matches: ReturnType<typeof matchesIn> };

export default defineOperation({
  name: "playbook_query",
  description:
    "Find the blocks or playbooks that match an expression, such as all that use an asset, action or function.",
  toolset: "playbook",
  effect: "read-files",
  input: z.object({
    paths,
    where: z
      .string()
      .describe(
        `A subset of JavaScript: compare fields and call their methods, as in assets.includes("smtp"). A block has: ${FIELDS.blocks.join(" ")}.`,
      ),
    on: z.enum(TARGETS).default("blocks").describe("What the expression is asked of."),
  }),
  command: {
    words: "query",
    positionals: ["paths"],
    examples: [
      `fixtures/playbooks --where "customFunction == 'defang_url'"`,
      `fixtures/playbooks --on playbooks --where "blocks.length > 8"`,
    ],
  },

  async run({ paths, where, on }, context) {
    const query = prefixingErrors(() => compileQuery(where, on), "where");
    const { playbooks } = await eachPair<Searched>(paths, context, (loaded) => {
      if (loaded.kind === "function") return undefined;
      const isClassic = loaded.kind === "classic";
      const drawn = isClassic ? withClassicGraph(loaded) : loaded;
      return { status: "searched", isClassic, matches: drawn.kind === "playbook" ? matchesIn(drawn, query) : [] };
    });
    return {
      searched: playbooks.filter(({ status }) => status === "searched").length,
      classic: playbooks.filter((entry) => "isClassic" in entry && entry.isClassic).length,
      matches: playbooks.flatMap((entry) => ("matches" in entry ? entry.matches : [])),
      errors: playbooks.flatMap((entry) => (entry.status === "error" ? entry.message : [])),
      ...(playbooks.some((entry) => "bug" in entry) && { bug: true }),
    };
  },

  text({ searched, classic, matches, errors }, style) {
    const lines = matches.map(({ path, line, block, type, does }) =>
      block === null
        ? path
        : `${path}:${line}: ${style.name(block)} ${style.dim(`(${[type, does].filter(Boolean).join(": ")})`)}`,
    );
    const ofWhich = classic > 0 ? ` (${classic} classic)` : "";
    const total = `${matches.length} found in ${count(searched, "playbook")}${ofWhich}`;
    return [...lines, ...errors.map((message) => `${style.bad("error")} ${message}`), style.bold(total)].join("\n");
  },
  exitCode: ({ errors, bug }) => (bug ? ExitCode.bug : errors.length > 0 ? ExitCode.badInput : ExitCode.ok),
});
