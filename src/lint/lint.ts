import { NO_REPOSITORIES, type Repositories } from "../analysis/callees.ts";
import { type Code, savedCode } from "../analysis/code.ts";
import { isObject } from "../platform/json.ts";
import { isUnderstood } from "../playbook/shape.ts";
import { callSitesOf } from "./call-sites.ts";
import { type Location, locate } from "./locate.ts";
import { BUILT_IN } from "./presets.ts";
import type { Files, Finding, Report, RuleSet, Severity, Subject } from "./rule.ts";
import { SEVERITIES } from "./rule.ts";
import { type Secret, secretsIn, secretsInJson, withoutSecrets } from "./secrets.ts";
import { subjectOf } from "./subject.ts";
import { waiversIn, waives } from "./waivers.ts";
import { withShortQuotes } from "./wording.ts";

interface RatedReport {
  rule: string;
  severity: Severity;
  report: Report;
}

/** The findings of one playbook or custom function, in the order of their lines. */
export function lint(given: Files, rules: RuleSet, library: Repositories = NO_REPOSITORIES): Finding[] {
  const subject = given.playbook && subjectOf(given, given.playbook, library);
  const files = subject ?? given;
  const isAccountedFor = files.python === undefined || subject?.drift?.status === "clean";
  const code = [
    ...(subject ? [subject.code] : []),
    ...(isAccountedFor ? [] : [savedCode(files.python ?? "", pythonVersionOf(files), subject?.compiled)]),
  ];
  const waivers = waiversIn(files, code);
  const rated = run(rules, files, subject, code, library).filter(
    ({ rule, report }) => !waivers.some((waiver) => waives(waiver, rule, report)),
  );
  if (rated.length === 0) return [];

  const secrets = [...secretsInJson(files), ...(isAccountedFor ? [] : secretsIn(files.python ?? ""))];
  const locations = locate(
    rated.map(({ report }) => report),
    files,
  );
  const findings = rated
    .map((one, at) => findingOf(one, locations[at] as Location, secrets))
    .sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
  // Code that both files hold was checked in each.
  return isAccountedFor
    ? findings
    : [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
}

function pythonVersionOf({ playbook, document }: Files): unknown {
  return (playbook?.coa ?? (isObject(document?.coa) ? document.coa : document))?.python_version;
}

function run(
  rules: RuleSet,
  files: Files,
  subject: Subject | undefined,
  code: Code[],
  library: Repositories,
): RatedReport[] {
  const rated: RatedReport[] = [];
  const ruleNames = () => [...BUILT_IN, ...rules.map(([rule]) => rule)].map(({ name }) => name);
  const written = code.filter(({ snippets }) => snippets.length > 0);
  // Once the whole file is custom code, its blocks are only a picture. Nor can a block that we cannot read be judged.
  const hasBlocks = !subject?.playbook.coa.data.customCode;
  const sites = callSitesOf(hasBlocks ? (subject?.graph.blocks ?? []) : [], written);
  const refined = rules.filter(([rule]) => rule.isRefinement).map(([rule]) => rule.name);
  for (const entry of rules) {
    if (!entry[0].isRefinement && refined.includes(entry[0].name)) continue;
    const { name, check, checkCode, checkFiles, checkCalls, options: usual = {} } = entry[0];
    const options = entry[2] ?? usual;
    const add = (report: Report) => rated.push({ rule: name, severity: capped(entry[1], report), report });
    try {
      if (checkFiles) for (const report of checkFiles(files, code, ruleNames)) add(report);
      if (checkCode) for (const module of written) for (const report of checkCode(module, options)) add(report);
      if (checkCalls && sites.length > 0) for (const report of checkCalls(sites, files, library, options)) add(report);
      if (check && subject)
        for (const report of check(subject, options))
          if (!report.block || (hasBlocks && (isUnderstood(report.block) || name === "drift"))) add(report);
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      const message = `the rule ${name} failed (${cause}); correct it if it is your team's, and otherwise report this as a bug`;
      rated.push({ rule: "rule-failed", severity: "error", report: { message } });
    }
  }
  return rated;
}

function capped(severity: Severity, { uncertain, atMost = uncertain ? "warning" : severity }: Report): Severity {
  return SEVERITIES.indexOf(atMost) > SEVERITIES.indexOf(severity) ? atMost : severity;
}

function findingOf(
  { rule, severity, report }: RatedReport,
  { file, line, excerpt }: Location,
  secrets: Secret[],
): Finding {
  const { message, fix, scenario } = report;
  const block = report.block?.data.functionName ?? report.blockName ?? null;
  if (secrets.length === 0)
    return { rule, severity, message: withShortQuotes(message), file, line, block, excerpt, fix, scenario };
  const showsSecret = fix && "to" in fix && withoutSecrets(fix.to, secrets) !== fix.to;
  return {
    rule,
    severity,
    // Secrets go first, since one that was cut short could no longer be found.
    message: withShortQuotes(withoutSecrets(report.messageWithoutValues ?? message, secrets)),
    file,
    line,
    block,
    fix: showsSecret ? undefined : fix,
    scenario,
  };
}
