// A rule's page, for `check --explain` and for docs/rules.
import { InputError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { didYouMean } from "../platform/text.ts";
import examples from "./examples.json" with { type: "json" };
import { LIVE_RULES } from "./live/rules.ts";
import { BUILT_IN, PRESET_NAMES, PRESETS } from "./presets.ts";
import type { RuleSet } from "./rule.ts";
import runExamples from "./run-examples.json" with { type: "json" };
import { RUN_RULES } from "./run-rules.ts";

type Described = (typeof BUILT_IN)[number];

/** What `check` printed for each rule's faulty fixture. The rule tests keep the file current. */
const EXAMPLES: Record<string, string | undefined> = { ...examples, ...runExamples };

/** Markdown. The name `all` gives the list of rules. */
export function explain(name: string, teamRules: RuleSet = []): string {
  const rules = [...BUILT_IN, ...teamRules.map(([rule]) => rule)];
  if (name === "all") return listOf(rules, teamRules);
  const rule = rules.find((candidate) => candidate.name === name);
  if (rule) return pageOf(rule, teamRules);
  const guess = didYouMean(
    name,
    rules.map((known) => known.name),
  );
  throw new InputError(`There is no rule "${name}".${guess || hint` \`soarctl check --explain all\` lists them.`}`);
}

function defaultOf(rule: Described, teamRules: RuleSet): string {
  const sets = [
    ...PRESET_NAMES.map((preset) => [PRESETS[preset], preset === "recommended" ? "" : ` in \`${preset}\``] as const),
    [LIVE_RULES, hint` with \`--live\``] as const,
    [RUN_RULES, hint` with \`--run\``] as const,
    [teamRules, ""] as const,
  ];
  for (const [set, condition] of sets) {
    const entry = set.find(([candidate]) => candidate === rule);
    if (entry) return entry[1] + condition;
  }
  return "off";
}

function pageOf(rule: Described, teamRules: RuleSet): string {
  const { name, summary, why, options } = rule;
  const settings = Object.entries(options ?? {}).map(([key, usual]) => `    ${key}: ${JSON.stringify(usual)}\n`);
  return [
    `# ${name}`,
    `${summary} ${why}`,
    `Severity: ${defaultOf(rule, teamRules)}.`,
    EXAMPLES[name] && `## Example\n\n\`\`\`text\n${EXAMPLES[name]}\n\`\`\``,
    options && `## Options\n\n\`\`\`yaml\nrules:\n  ${name}:\n${settings.join("")}\`\`\``,
    `To waive a finding, write \`soarctl-ignore ${name}\`, a colon and your reason in the block's note or the playbook's notes.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function listOf(rules: Described[], teamRules: RuleSet): string {
  const items = rules.map(
    (rule) => `- [${rule.name}](${rule.name}.md) (${defaultOf(rule, teamRules)}): ${rule.summary}`,
  );
  return ["# Rules", "", ...items].join("\n");
}
