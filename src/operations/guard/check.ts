import * as z from "zod";
import { defineOperation } from "../../gate/operation.ts";
import { checkSpl } from "../../languages/spl/check.ts";
import { parseSpl } from "../../languages/spl/parse.ts";
import { type PositionedProblem, withPositions } from "../../languages/spl/positions.ts";
import { ExitCode, InputError } from "../../platform/errors.ts";
import type { Style } from "../../platform/terminal.ts";
import { count, decodeText } from "../../platform/text.ts";
import { readPolicy, roleIn, searchRulesOf } from "../../splunk/guard-policy.ts";
import { PROFILES, profilePolicy } from "../../splunk/guard-profiles.ts";

const input = z.object({
  search: z.string().describe("The SPL, or - for standard input."),
  profile: z.enum(PROFILES).optional().describe("A ready-made policy. Default: strict."),
  policy: z.string().optional().describe("A policy file, in place of a profile."),
  role: z.string().optional().describe("Default: the policy's default role."),
  index: z.array(z.string()).optional().describe("An index that may be read, in place of the role's."),
  lookup: z.array(z.string()).optional().describe("A lookup that may be read, in place of the role's."),
  datamodel: z.array(z.string()).optional().describe("A data model that may be read, in place of the role's."),
  earliest: z.string().default("-24h").describe("The start of the job's time range."),
});

export default defineOperation({
  name: "guard_check",
  description: "Say whether the Splunk guard would let a search through, and why not. It contacts nothing.",
  toolset: "guard",
  effect: "read-files",
  byDefault: false,
  input,
  output: z.object({
    status: z.enum(["pass", "refused"]),
    reasons: z.array(
      z.object({ line: z.number(), column: z.number(), text: z.string(), message: z.string(), fix: z.string() }),
    ),
  }),
  command: {
    words: "guard check",
    positionals: ["search"],
    examples: [
      '--profile strict --index main --index wineventlog -- "index=main error | stats count by host"',
      '--profile engineer --earliest -60d -- "index=web | outputlookup hits.csv"',
    ],
  },

  async run(options, { workspace, readStdin }) {
    if (options.policy && options.profile) throw new InputError("Give a profile or a policy file, not both.");
    const chosen = options.policy
      ? await readPolicy(workspace.locate(options.policy))
      : profilePolicy(options.profile ?? "strict");
    const own = roleIn(chosen, options.role);
    const role = {
      ...own,
      indexes: options.index?.flatMap((names) => names.toLowerCase().split(",")) ?? own.indexes,
      lookups: options.lookup ?? own.lookups,
      datamodels: options.datamodel ?? own.datamodels,
    };
    const isObserved = chosen.profile === "audit-only";
    const rules = searchRulesOf(isObserved ? profilePolicy("strict") : chosen, role);
    const text = options.search === "-" ? decodeText(await readStdin(), "standard input") : options.search;
    const problems = checkSpl(parseSpl(text), rules, { earliest: options.earliest, now: Date.now() / 1000 });
    const status = problems.length > 0 && !isObserved ? "refused" : "pass";
    return { status, reasons: withPositions(text, problems) };
  },

  text({ status, reasons }, style) {
    const total = count(reasons.length, "reason");
    const passed = style.good("pass") + (reasons.length > 0 ? `, but strict would refuse it for ${total}` : "");
    const verdict = status === "pass" ? passed : `${style.bad("refused")} for ${total}`;
    return [...reasons.flatMap((reason) => reasonLines(reason, style)), verdict].join("\n");
  },
  exitCode: ({ status }) => (status === "pass" ? ExitCode.ok : ExitCode.no),
});

function reasonLines({ line, column, message, text, fix }: PositionedProblem, style: Style): string[] {
  const excerpt = text === "" ? [] : [`    ${style.name(text.replace(/\s+/g, " "))}`];
  return [`${style.bold(`${line}:${column}`)}: ${message}`, ...excerpt, `    ${style.dim(fix)}`];
}
