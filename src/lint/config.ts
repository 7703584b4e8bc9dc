// A repository's settings for `check`. Loaded only when there is a file to read them from.
import picomatch from "picomatch";
import * as z from "zod";
import { UserError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { nearest } from "../platform/text.ts";
import { BUILT_IN, PRESET_NAMES, PRESETS, type PresetName, RULES } from "./presets.ts";
import { compileQuery, TARGETS } from "./query.ts";
import { type Options, type Rule, type RuleSet, SEVERITIES, type Severity } from "./rule.ts";

function adviceFor(word: unknown, valid: readonly string[]): string {
  const meant = nearest(String(word), valid);
  if (meant !== undefined) return `the nearest is "${meant}"`;
  return valid.length > 12 ? hint`\`soarctl check --explain all\` lists them` : `use ${valid.join(", ")}`;
}

function strict<Shape extends z.ZodRawShape>(shape: Shape, noun = "key") {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `there is no ${noun} "${issue.keys[0]}"; ${adviceFor(issue.keys[0], Object.keys(shape))}`
        : undefined,
  });
}

function oneOf<const Values extends readonly [string, ...string[]]>(values: Values) {
  return z.enum(values, { error: ({ input }) => `"${input}" is not valid; ${adviceFor(input, values)}` });
}

const texts = z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string().min(1)));
const level = oneOf([...SEVERITIES, "off"]);
type Setting = { severity?: Severity | "off" } & Options;

/** A severity alone, or a table of the severity and the rule's options. */
function settingOf({ options = {} }: Pick<Rule, "options">) {
  const typed = Object.entries(options).map(([key, usual]) => {
    const type = Array.isArray(usual) ? texts : typeof usual === "number" ? z.number() : z.string();
    return [key, type.optional()];
  });
  const table = strict({ severity: level.optional(), ...Object.fromEntries(typed) }, "option");
  return z
    .preprocess((value) => (typeof value === "object" ? value : { severity: value === false ? "off" : value }), table)
    .optional();
}

const teamRule = strict({
  name: z.string().regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, "write it in lower case with hyphens"),
  on: oneOf(TARGETS).default("blocks"),
  where: z.string(),
  message: z.string(),
  why: z.string().default("It is a rule of this repository."),
  severity: oneOf(SEVERITIES).default("error"),
}).transform(({ name, on, where, message, why, severity }, context): RuleSet[number] => {
  if (BUILT_IN.some((rule) => rule.name === name))
    context.addIssue(`soarctl has a rule "${name}"; choose another name`);
  try {
    const query = compileQuery(where, on);
    const check: Rule["check"] = (subject) => query(subject.name, subject.graph).map((block) => ({ message, block }));
    return [{ name, summary: message, why, check }, severity];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    context.addIssue({ code: "custom", path: ["where"], message: error.message.replace(/[.?]$/, "") });
    return z.NEVER;
  }
});

/** Team rules can be named wherever built-in ones can, so their names are read first. */
export function configSchema(content: unknown) {
  const own = z.object({ "team-rules": z.array(z.object({ name: z.string() })) }).safeParse(content).data?.[
    "team-rules"
  ];
  const settings = [...BUILT_IN, ...(own ?? [])].map((rule) => [rule.name, settingOf(rule as Rule)]);
  const rules = strict(Object.fromEntries(settings), "rule").optional() as z.ZodType<
    Record<string, Setting> | undefined
  >;
  return strict({
    version: z.literal(1, "expected the number 1; for a later version, upgrade soarctl").default(1),
    preset: oneOf(PRESET_NAMES).default("recommended"),
    rules,
    ignore: texts.default([]),
    overrides: z.array(strict({ paths: texts, rules })).default([]),
    repositories: z.record(z.string(), z.string().nullable()).default({}),
    "team-rules": z.array(teamRule).default([]),
  });
}

export interface Config {
  /** The folder that each prefix names, from the config's own folder; null for one that is out of sight. */
  repositories: Record<string, string | null>;
  teamRules: RuleSet;
  /** Paths are a playbook's `.json`, from the config's folder and with forward slashes. */
  ignores(path: string): boolean;
  rulesFor(path: string, preset: PresetName | undefined, extra: RuleSet): RuleSet;
}

export function configOf(given: z.output<ReturnType<typeof configSchema>>): Config {
  const overrides = given.overrides.map(({ paths, rules }) => ({ matches: matcher(paths), rules }));
  return {
    repositories: given.repositories,
    teamRules: given["team-rules"],
    ignores: matcher(given.ignore),
    rulesFor(path, preset = given.preset, extra) {
      const layers = [given.rules, ...overrides.filter(({ matches }) => matches(path)).map(({ rules }) => rules)];
      const usual = new Map(
        [...PRESETS[preset], ...given["team-rules"], ...extra].map(([rule, severity]) => [rule, severity]),
      );
      return [...new Set([...usual.keys(), ...RULES])].flatMap((rule): RuleSet => {
        const own = layers.map((layer) => layer?.[rule.name]).filter((setting) => setting !== undefined);
        const unset = usual.get(rule) ?? (own.length > 0 ? "warning" : "off");
        const { severity = unset, ...options }: Setting = Object.assign({}, rule.options, ...own);
        return severity === "off" ? [] : [[rule, severity, options]];
      });
    },
  };
}

/** A pattern matches a playbook by either of its files, by its name, or by a folder above it. */
function matcher(patterns: string[]): (path: string) => boolean {
  const stems = patterns.map((pattern) => pattern.replace(/^\.?\/|\/$|\.(json|py)$/g, "") || "*");
  const isMatch = picomatch(
    stems.flatMap((stem) => [stem, `${stem}/**`]),
    { dot: true },
  );
  return (path) => isMatch(path.replace(/\.json$/i, ""));
}
