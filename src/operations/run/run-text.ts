// A run as a person reads it: the trace, and then how it ended and what it rests on.
import { isObject } from "../../platform/json.ts";
import { type Style, table } from "../../platform/terminal.ts";
import type { Place, RunResult } from "../../run/result.ts";
import { show, traceLines } from "../../run/trace-text.ts";

export function runText(run: { name: string } & RunResult, style: Style): string {
  const { name, status, message, outputs } = run;
  const where = ({ playbook, block }: Place) => (playbook === name ? block : `${playbook}/${block}`);
  const part = (title: string, rows: string[][]) =>
    rows.length === 0 ? [] : ["", title, ...table(rows).map((line) => `  ${line}`)];
  // What holds for several blocks is said once.
  const listed = (title: string, entries: (Place & { message: string })[]) => {
    const places = new Map<string, string[]>();
    for (const entry of entries) places.set(entry.message, [...(places.get(entry.message) ?? []), where(entry)]);
    return part(
      title,
      [...places].map(([text, blocks]) => [`${style.name(blocks.join(", "))}: ${text}`]),
    );
  };
  const named = isObject(outputs)
    ? Object.entries(outputs).map(([key, value]) => [key, show(value, 400)])
    : [[show(outputs, 2000)]];
  const colour = status === "success" ? style.good : style.bad;
  const lines = [
    ...(run.mistakes
      ? []
      : [
          ...traceLines(run.trace, style),
          ...part(style.bold("Outputs"), outputs === null ? [] : named),
          ...listed(style.warn("Ended silently, which SOAR does not count as a failure"), run.stalled),
          ...listed(style.bold("Made up, for want of a mock"), run.unmocked),
          ...listed(style.bold("Assumed of SOAR, without proof"), run.assumed),
          ...part(
            style.bold("Mocks that answered nothing"),
            run.unused_mocks.map((mock) => [mock]),
          ),
        ]),
  ];
  const verdict = lines.length === 0 ? colour(status) : `${style.bold(name)}: ${colour(status)}`;
  return [...lines, "", message ? `${verdict}: ${message}` : verdict].join("\n").trimStart();
}
