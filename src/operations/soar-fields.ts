// Input fields that many tools share.
import * as z from "zod";

export const id = z.int().positive();
export const containerId = id.describe("The case.");
export const words = z.string().trim().min(1);
export const reference = z.union([words, id]).describe("A name or id.");
export const repositoryReference = reference.describe("A name, repo/name or id.");
export const object = z.record(z.string(), z.unknown());

/** Callers send an empty text to mean no filter. */
export const filter = z
  .string()
  .transform((text) => text.trim() || undefined)
  .optional();
export const query = filter.describe("Part of the name.");

export const newName = words.optional().describe("A new name.");

export const confirmName = z.string().describe("Its exact name, as a guard against a wrong id.");

export const paging = {
  page_size: z.int().optional().describe("Rows."),
  page: z.int().min(0).default(0).describe("From 0."),
};
