import type * as z from "zod";

export const code = (text: string) => `\`${text}\``;
export const isRequired = (schema: z.ZodType) => !schema.safeParse(undefined).success;
export const tableText = (heading: string[], rows: string[][]) =>
  [heading, heading.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");

export function fieldTable(shape: z.ZodRawShape): string {
  const rows = Object.entries(shape as Record<string, z.ZodType>).map(([name, schema]) => [
    code(name) + (isRequired(schema) ? " (required)" : ""),
    schema.description ?? "",
  ]);
  return tableText(["Field", "Meaning"], rows);
}
