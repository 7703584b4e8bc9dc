// What the Markdown and HTML forms of a diff are made from.
import { count } from "../platform/text.ts";
import type { Statement } from "../playbook/statement.ts";
import type { BlockDetails, Setting } from "./page/block.ts";
import type { Picture } from "./picture.ts";

/** One playbook's part of a report. */
export interface Chapter {
  title: string;
  status: string;
  picture?: Picture;
  statements: Statement[];
  /** For a page, by the id of the shape. */
  details?: Map<string, BlockDetails>;
  /** For a page, of a playbook that is new. */
  settings?: Setting[];
}

export function headlineOf(chapters: Chapter[]): string {
  if (chapters.length === 0) return "No playbook changed";
  const totals = new Map<string, number>();
  for (const { status } of chapters) totals.set(status, (totals.get(status) ?? 0) + 1);
  return `${count(chapters.length, "playbook")} changed: ${[...totals].map(([status, total]) => `${total} ${status}`).join(", ")}`;
}

/** Passes the prose and the quoted parts of a message each through its own escaping. */
export function withCode(message: string, prose: (text: string) => string, code: (text: string) => string): string {
  return message
    .split(/`([^`\n]+)`/)
    .map((part, at) => (at % 2 === 0 ? prose(part) : code(part)))
    .join("");
}
