// A trace as text, in the manner of the editor's debugger: a line for each block, and under it what the block did.
import { hint } from "../platform/hint.ts";
import { isObject, type JsonObject } from "../platform/json.ts";
import type { Style } from "../platform/terminal.ts";
import { count, onOneLine, shorten } from "../platform/text.ts";
import type { Compared, Event, Operand, Origin, Reading, Step, Tested } from "./result.ts";

const LINES_SHOWN = 12;
const LINES_AT_EACH_END = 1000;
const ORIGINS: Record<Origin, string> = { mock: "mock", supplied: "", real: "", "made-up": "made up" };
const LOOP_ENDS = { count: "it was the last", condition: "the exit condition holds", time: "the time is up" };

/** A very long trace keeps its start and its end. */
export function traceLines(trace: Step[], style: Style): string[] {
  const lines = allLines(trace, style);
  const hidden = lines.length - 2 * LINES_AT_EACH_END;
  if (hidden > 1) lines.splice(LINES_AT_EACH_END, hidden, style.dim(hint`… ${hidden} lines, which --json has …`));
  return lines;
}

function allLines(trace: Step[], style: Style): string[] {
  return trace.flatMap((step, at) => {
    const before = trace[at - 1];
    const margin = style.dim("│ ".repeat(step.depth));
    const isNewChild = step.depth > 0 && (before?.playbook !== step.playbook || before.depth !== step.depth);
    const waited = step.at - (before?.at ?? 0);
    const events = step.events.flatMap((event) => eventLines(event, style)).map((line) => `    ${line}`);
    return [
      ...(waited >= 1 ? [style.dim(`… ${duration(waited)} later`)] : []),
      ...(isNewChild ? [style.dim(`in ${step.playbook}`)] : []),
      heading(step, style),
      ...events,
    ].map((line) => margin + line);
  });
}

function heading({ kind, block, type }: Step, style: Style): string {
  const name = style.name(block || "global code");
  if (kind === "arrive") return `← ${name}`;
  if (kind === "resume") return `· ${name}`;
  return `→ ${style.bold(name)}${type && type !== "start" && type !== "end" ? `  ${style.dim(type)}` : ""}`;
}

function eventLines(event: Event, style: Style): string[] {
  const origin = (from: Origin) => (ORIGINS[from] ? style.dim(`  (${ORIGINS[from]})`) : "");
  switch (event.event) {
    case "read":
      // Generated code reads this only to pass it on.
      if (event.datapath.endsWith(".parameter.context.artifact_id")) return [];
      return [`${style.dim(`read ${event.datapath}:`)} ${valuesText(event)}`];
    case "condition":
      return conditionLines(event, style);
    case "else":
      return [`else: ${style.good("taken")}`];
    case "format":
      return paragraph("formatted:", event.text);
    case "save":
      return [`saved ${event.key}: ${show(event.value)}`];
    case "action":
      return callLines(
        `${style.bold(event.action)}${event.assets.length > 0 ? ` on ${event.assets.join(", ")}` : ""}`,
        event.parameters,
      );
    case "call":
      return callLines(`${event.waits ? "calls" : "starts"} ${style.bold(event.name)}`, event.inputs);
    case "prompt":
      return paragraph(`asks ${event.to ?? "someone outside"}:`, event.message);
    case "result": {
      const status = (event.status === "success" ? style.good : style.bad)(event.status);
      const details = [event.message, isBlank(event.value) ? "" : show(event.value)].filter(Boolean).join("  ");
      return [`${status}${details && `: ${oneLine(details)}`}${origin(event.origin)}`];
    }
    case "join":
      return [style.dim(`waits for ${event.waitingFor.join(", ")}`)];
    case "loop":
      return [
        `round ${event.round}: ${event.ended ? `the loop ends, as ${LOOP_ENDS[event.ended]}` : "the loop goes on"}`,
      ];
    case "change":
      return paragraph(style.warn("*"), event.text, true);
    case "request":
      return [
        `${event.method} ${shorten(event.url, 200)}: ${event.status ?? style.bad("no answer")}${origin(event.origin)}`,
      ];
    case "log":
      return paragraph(event.level === "error" ? style.bad("error:") : style.dim("log:"), event.text);
    case "warning":
      return [`${style.warn("warning:")} ${event.text}`];
    case "exception":
      return [
        ...paragraph(style.bad(`${event.type}:`), event.message, true),
        ...(event.line === null
          ? []
          : [`  ${style.dim(`${event.file}:${event.line}:`)} ${shorten(event.source, 200)}`]),
      ];
  }
}

function conditionLines({ kind, branch, logic, comparisons, holds, kept }: Tested, style: Style): string[] {
  const outcome = holds
    ? style.good(kind === "loop" ? "holds" : "taken")
    : kind === "loop"
      ? "does not hold"
      : "not taken";
  const share = kept && kept[1] > 0 ? `, keeps ${kept[0]} of ${kept[1]}` : "";
  const apart =
    !holds && comparisons.length > 1 && comparisons.every((one) => one.holds) ? ", as no one row meets them all" : "";
  return [
    `${kind === "loop" ? "exit condition" : `condition ${branch}`}: ${outcome}${share}${apart}`,
    ...comparisons.map(
      (one, at) =>
        `  ${one.holds ? style.good("✓") : style.bad("✗")} ${at > 0 ? `${logic} ` : ""}${comparisonText(one, style)}`,
    ),
  ];
}

function comparisonText({ left, operator, right }: Compared, style: Style): string {
  const written = (operand: Operand) => ("literal" in operand ? show(operand.literal) : operand.datapath);
  const read = [left, right].flatMap((operand) => (operand && "datapath" in operand ? valuesText(operand) : []));
  const text = [written(left), operator, ...(right ? [written(right)] : [])].join(" ");
  return read.length > 0 ? `${text}  ${style.dim("read:")} ${read.join(style.dim(" and "))}` : text;
}

function callLines(title: string, sets: JsonObject[]): string[] {
  const lines = sets.map((set) =>
    Object.entries(set)
      .filter(([name]) => name !== "context")
      .map(([name, value]) => `${name}=${show(value)}`)
      .join(", "),
  );
  return [title, ...firstLines(lines.filter(Boolean)).map((line) => `  ${line}`)];
}

function valuesText({ values, count: total }: Reading): string {
  if (total === 0) return "no rows";
  const shown = values.slice(0, 5).map((value) => show(value, 80));
  return shown.join(", ") + (total > shown.length ? ` and ${total - shown.length} more` : "");
}

/** One line goes beside its label, and several go under it. */
function paragraph(label: string, text: string, startsBeside = false): string[] {
  const lines = firstLines(text.trimEnd().split(/\r?\n/)).map((line) => shorten(line, 300));
  const beside = lines.length === 1 || startsBeside ? lines.splice(0, 1) : [];
  return [[label, ...beside].join(" "), ...lines.map((line) => `  ${line}`.trimEnd())];
}

function firstLines(lines: string[]): string[] {
  const more = lines.length - LINES_SHOWN;
  return more > 1 ? [...lines.slice(0, LINES_SHOWN), `… and ${count(more, "more line")}`] : lines;
}

const oneLine = (text: string) => shorten(onOneLine(text), 300);
const isBlank = (value: unknown) => value === undefined || (isObject(value) && Object.keys(value).length === 0);

/** A value much as Python's authors write it, cut to a length. */
export function show(value: unknown, length = 160): string {
  const spelt = (item: unknown): string => {
    if (item === null || item === undefined) return "None";
    if (typeof item === "boolean") return item ? "True" : "False";
    if (Array.isArray(item)) return `[${item.slice(0, length).map(spelt).join(", ")}]`;
    if (!isObject(item)) return JSON.stringify(item);
    return `{${Object.entries(item)
      .map(([key, inner]) => `${key}: ${spelt(inner)}`)
      .join(", ")}}`;
  };
  return shorten(spelt(value), length);
}

function duration(seconds: number): string {
  if (seconds < 120) return count(Math.round(seconds), "second");
  return seconds < 7200 ? count(Math.round(seconds / 60), "minute") : count(Math.round(seconds / 3600), "hour");
}
