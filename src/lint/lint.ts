import { type Code, savedCode } from "./code.ts";
import { type Library, NO_LIBRARY } from "./library.ts";
import { locate } from "./locate.ts";
import type { Files, Finding, Report, RuleSet, Severity, Subject } from "./rule.ts";
import { secretsIn, secretsInJson, withoutSecrets } from "./secrets.ts";
import { subjectOf } from "./subject.ts";
import { waiversIn, waives } from "./waivers.ts";

/** Stands in for the rule of a finding that says that a rule threw. */
export const RULE_FAILED = "rule-failed";

type Judged = Report & { rule: string; severity: Severity };

export function lint(given: Files, rules: RuleSet, library: Library = NO_LIBRARY): Finding[] {
  const subject = given.playbook && subjectOf(given, given.playbook, library);
  const files = subject ?? given;
  const code = codeOf(files, subject);
  const waivers = waiversIn(files, code);
  const reports = rules
    .flatMap((entry) => run(entry, files, subject, code))
    .filter((report) => !waivers.some((waiver) => waives(waiver, report.rule, report)));
  if (reports.length === 0) return [];

  const secrets = [
    ...secretsInJson(files),
    ...(subject?.drift?.status === "clean" ? [] : secretsIn(files.python ?? "")),
  ];
  const locations = locate(reports, files);
  const findings = new Map<string, Finding>();
  for (const [at, { rule, severity, message, block, fix }] of reports.entries()) {
    const { file, line, excerpt } = locations[at] as (typeof locations)[number];
    findings.set(`${rule}\0${file}\0${line}\0${block?.id}\0${message}`, {
      rule,
      severity,
      // A value that was cut short or split would slip past a search for it, so none is quoted beside a secret.
      message: secrets.length > 0 ? withoutSecrets(withoutLongQuotes(message, rule), secrets) : message,
      file,
      line,
      block: block?.data.functionName ?? null,
      ...(excerpt && secrets.length === 0 && { excerpt }),
      ...(fix && !secrets.some(({ value }) => "to" in fix && fix.to.includes(value)) && { fix }),
    });
  }
  return [...findings.values()].sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}

/** The graph's code, and the `.py` itself unless the graph accounts for all of it. */
function codeOf({ python, document }: Files, subject: Subject | undefined): Code[] {
  const version = subject?.playbook.coa.python_version ?? document?.python_version;
  const isAccountedFor = python === undefined || subject?.drift?.status === "clean";
  const saved = isAccountedFor ? [] : [savedCode(python, version, subject?.compiled.sections)];
  return subject ? [subject.code, ...saved] : saved;
}

function run([rule, severity, given]: RuleSet[number], files: Files, subject: Subject | undefined, code: Code[]) {
  const options = given ?? rule.options ?? {};
  const judged: Judged[] = [];
  const add = (report: Report) =>
    judged.push({
      ...report,
      rule: rule.name,
      severity: report.uncertain && severity === "error" ? "warning" : severity,
    });
  try {
    if (rule.checkFiles) for (const report of rule.checkFiles(files, code)) add(report);
    if (rule.checkCode) for (const module of code) for (const report of rule.checkCode(module, options)) add(report);
    if (rule.check && subject) {
      // Once the whole file is custom code, its blocks are only a picture.
      for (const report of rule.check(subject, options))
        if (!report.block || !subject.playbook.coa.data.customCode) add(report);
    }
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    const message = `the rule ${rule.name} failed (${cause}); correct it if it is your team's, and otherwise report this as a bug`;
    judged.push({ rule: RULE_FAILED, severity: "error", message });
  }
  return judged;
}

function withoutLongQuotes(message: string, rule: string): string {
  return message.replace(/`[^`]*`/g, (quote) =>
    (rule === "drift" && !quote.startsWith("`soarctl ")) || quote.includes("…") ? "[hidden]" : quote,
  );
}
