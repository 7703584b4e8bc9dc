// A call's outcome as a tool's result.
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Operation, Outcome } from "../gate/operation.ts";
import { injectionsIn, injectionWarnings, UNTRUSTED_NOTICE } from "../gate/untrusted.ts";
import { describeError, ExitCode, RefusedError, UserError } from "../platform/errors.ts";
import { PLAIN } from "../platform/terminal.ts";

export function toolResultOf(
  operation: Operation,
  outcome: Outcome,
  asJson: boolean,
  limit: number,
  remarks: string[],
): CallToolResult {
  const result = operation.fit?.(outcome.result) ?? outcome.result;
  const whole = !asJson
    ? outcome.text(PLAIN)
    : typeof result === "string" && operation.answersJson
      ? result
      : JSON.stringify(result);
  const mustCut = whole.length > limit && !operation.verbatim && !operation.answersJson;
  const cutNote = `The result was cut to fit ${limit} of its ${whole.length} characters. Ask for less, such as one playbook, one block or a smaller page.`;
  const notes = [
    ...remarks,
    ...(mustCut ? [cutNote] : []),
    ...(operation.untrusted ? [UNTRUSTED_NOTICE] : []),
    ...injectionWarnings(outcome.injections),
  ];
  const text = !mustCut ? whole : asJson ? cutJson(result, limit) : whole.slice(0, limit);
  // "No" is an answer, not a failure of the tool.
  const answer = resultOf(text, notes, outcome.exitCode > ExitCode.no);
  return operation.output ? { ...answer, structuredContent: structuredOf(result, limit, notes) } : answer;
}

/** Some clients show only this form, so it has the remarks too. */
function structuredOf(result: unknown, limit: number, notes: string[]): object {
  const size = JSON.stringify(result).length;
  const remarks = size > limit ? [...notes, `Its lists and texts were cut to fit ${limit} characters.`] : notes;
  return { ...(size > limit ? JSON.parse(cutJson(result, limit)) : result), ...(remarks.length > 0 && { remarks }) };
}

export function toolErrorOf(operation: Operation | undefined, error: unknown, remarks: string[] = []): CallToolResult {
  const message = describeError(error);
  const isOutsideFailure =
    error instanceof UserError && error.exitCode === ExitCode.outside && !(error instanceof RefusedError);
  const isUntrusted = operation?.untrusted && isOutsideFailure;
  const notice = isUntrusted ? [[UNTRUSTED_NOTICE, ...injectionWarnings(injectionsIn(message))].join(" ")] : [];
  return resultOf(operation?.errorText?.(error, message) ?? message, [...remarks, ...notice], true);
}

/** The data stands alone in the first block, so that JSON parses. */
function resultOf(text: string, notes: string[], isError: boolean): CallToolResult {
  const parts = notes.length > 0 ? [text, notes.join("\n")] : [text];
  return { content: parts.map((part) => ({ type: "text", text: part })), isError };
}

/** JSON stays JSON: every list and text in it is shortened alike, by no more than it takes to fit. */
function cutJson(result: unknown, limit: number): string {
  for (let items = limit / 50; ; items *= 0.6) {
    const characters = Math.ceil(items * 50);
    const text = JSON.stringify(result, (_key, value) => {
      if (typeof value === "string" && value.length > characters) return `${value.slice(0, characters)}…`;
      return Array.isArray(value) ? value.slice(0, Math.floor(items)) : value;
    });
    if (text.length <= limit) return text;
    if (items < 1) return JSON.stringify({ cut: text.slice(0, limit / 2) });
  }
}
