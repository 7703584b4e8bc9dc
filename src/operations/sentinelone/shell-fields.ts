// What a person at a shell gets beyond the tools' own parameters: short filters, and every page at once.
import * as z from "zod";

export const all = z.boolean().optional().describe("Follow every page.");
export const since = z
  .string()
  .optional()
  .describe("From this time: an age such as 24h or 7d, a date, or an ISO time.");
export const until = z.string().optional().describe("Up to this time.");
export const where = z
  .array(z.string())
  .optional()
  .describe("A filter: FIELD=A,B for any of these, FIELD!=A,B for none, or FIELD~TEXT for part of the text.");
