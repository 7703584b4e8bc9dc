import type { Style } from "../../platform/terminal.ts";
import type { Finding } from "../rule.ts";

export function findingLine({ file, line, severity, block, message, rule }: Finding, style: Style): string {
  const paint = { error: style.bad, warning: style.warn, notice: style.dim }[severity];
  return `${file}:${line}: ${paint(severity)} ${block ? `${style.name(block)}: ` : ""}${message} ${style.dim(`[${rule}]`)}`;
}

export function findingLines(finding: Finding, style: Style): string[] {
  const { line, excerpt } = finding;
  const quoted = excerpt ? [`${String(line).padStart(7)} | ${excerpt}`] : [];
  return [findingLine(finding, style), ...[...quoted, ...scenarioLines(finding)].map((text) => style.dim(text))];
}

/** JSON on one line, which `run` takes as it is. */
export function scenarioLines({ scenario }: Finding): string[] {
  return scenario ? [`  given | ${JSON.stringify(scenario)}`] : [];
}
