import type { Style } from "../platform/terminal.ts";
import { type Batch, batchText } from "./batch.ts";

/** The verdict of an operation that turns each playbook into a file. */
export type Written = { status: "written" | "unchanged"; file: string } | { status: "refused"; reason: string };

export function writtenText(batch: Batch<Written>, style: Style): string {
  return batchText(batch, style, (entry) => {
    if (entry.status === "refused") return [`${entry.path}: ${style.bad("refused")}: ${entry.reason}`];
    return [`${entry.file}: ${entry.status === "written" ? style.good(entry.status) : entry.status}`];
  });
}
