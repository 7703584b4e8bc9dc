import type { Block } from "./schema.ts";

/** What the editor had to say of a block when it was saved. It keeps these as loose trees of text. */
export function editorMarks(block: Block, kind: "errors" | "warnings"): string[] {
  const leaves = (value: unknown, key: string): string[] => {
    if (typeof value !== "object" || value === null) return value ? [`${key}: ${value}`] : [];
    return Object.entries(value).flatMap(([inner, item]) => leaves(item, Array.isArray(value) ? key : inner));
  };
  return leaves((block as Record<string, unknown>)[kind], kind);
}
