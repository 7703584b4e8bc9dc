// Workflow commands, which GitHub Actions shows as annotations.
import { fullMessage, type Result } from "./results.ts";

const escapeData = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string) => escapeData(text).replace(/[:,]/g, encodeURIComponent);

export function annotation(
  severity: string,
  place: { file: string; line: number; title: string },
  text: string,
): string {
  const { file, line, title } = place;
  return `::${severity} file=${escapeProperty(file)},line=${line},title=${escapeProperty(title)}::${escapeData(text)}`;
}

export function github(results: Result[]): string {
  return results
    .flatMap(({ findings }) => findings)
    .map((finding) => {
      const { severity, file, line, rule } = finding;
      return annotation(severity, { file, line, title: rule }, fullMessage(finding));
    })
    .join("\n");
}
