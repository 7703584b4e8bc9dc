// What comes back from the backend, on its way through the gate's redaction and out to the assistant.
import { isDeepStrictEqual } from "node:util";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { injectionsIn, injectionWarnings, UNTRUSTED_NOTICE } from "../gate/untrusted.ts";
import { describeError } from "../platform/errors.ts";
import { isObject } from "../platform/json.ts";
import type { GuardPolicy } from "../splunk/guard-policy.ts";
import { BackendError } from "./backend.ts";

type Settings = GuardPolicy["output"];

export function noticesFor({ tag_untrusted, detect_injection }: Settings, injections: string[]): string[] {
  return [...(tag_untrusted ? [UNTRUSTED_NOTICE] : []), ...injectionWarnings(detect_injection ? injections : [])];
}

/** Each text block: as data where it is JSON, and otherwise as it is. */
export function parsedTexts({ content }: CallToolResult): unknown[] {
  return content.flatMap((block) => {
    if (block.type !== "text") return [];
    try {
      return [JSON.parse(block.text)];
    } catch {
      return [block.text];
    }
  });
}

/** A backend's answer without what it says about itself. The old era takes only an object as structured content. */
export function plainAnswer({ content, structuredContent: data, isError }: CallToolResult): CallToolResult {
  return { content, structuredContent: data === undefined || isObject(data) ? data : { result: data }, isError };
}

/** Some backends give their rows only as structured content, which some clients do not show. */
export function lacksText(answer: CallToolResult): boolean {
  const data = answer.structuredContent;
  if (!isObject(data)) return false;
  const forms = Object.keys(data).length === 1 && "result" in data ? [data, data.result] : [data];
  const texts = [...answer.content.map((block) => block.type === "text" && block.text), ...parsedTexts(answer)];
  return !forms.some((form) => texts.some((text) => isDeepStrictEqual(text, form)));
}

export function withText(result: CallToolResult): CallToolResult {
  return { ...result, content: [{ type: "text", text: JSON.stringify(result.structuredContent) }, ...result.content] };
}

/** The notice is a block of its own, so that JSON still parses. Some clients show only the structured form, so that has it too. */
export function withNotices(result: CallToolResult, notices: string[]): CallToolResult {
  if (notices.length === 0) return result;
  const notice = notices.join(" ");
  return {
    ...result,
    content: [...result.content, { type: "text", text: notice }],
    ...(isObject(result.structuredContent) && {
      structuredContent: { ...result.structuredContent, _guard: { notice } },
    }),
  };
}

/** The guard's own words open with `[guard]`. The backend's are marked as its results are. */
export function failureLines(error: unknown, settings: Settings): string[] {
  const message = describeError(error);
  return error instanceof BackendError
    ? [message, ...noticesFor(settings, injectionsIn(message))]
    : [`[guard] ${message}`];
}

/** Redaction would corrupt an image or a file that happened to look like a secret, so those wait aside. */
export class Binaries {
  private readonly kept: string[] = [];

  takeFrom<Result>(result: Result): Result {
    return mapBinaries(result, (bytes) => String(this.kept.push(bytes) - 1));
  }

  returnTo<Result>(result: Result): Result {
    return this.kept.length === 0 ? result : mapBinaries(result, (place) => this.kept[Number(place)] ?? "");
  }
}

const HOLDERS = ["content", "contents", "messages", "resource"];

function mapBinaries<Value>(value: Value, swap: (bytes: string) => string): Value {
  if (Array.isArray(value)) return value.map((item) => mapBinaries(item, swap)) as Value;
  if (typeof value !== "object" || value === null) return value;
  const { type } = value as { type?: string };
  const binaryKey = type === "image" || type === "audio" ? "data" : "uri" in value && "blob";
  const copy = { ...value } as Record<string, unknown>;
  if (binaryKey && typeof copy[binaryKey] === "string") copy[binaryKey] = swap(copy[binaryKey]);
  for (const key of HOLDERS) if (key in copy) copy[key] = mapBinaries(copy[key], swap);
  return copy as Value;
}
