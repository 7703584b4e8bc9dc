// A probe is one call of a tool, and the shape that its result must have.
import * as z from "zod";
import { describeError, RefusedError } from "../../platform/errors.ts";
import type { Fields } from "../client.ts";

export interface ProbeResult {
  tool: string;
  status: "same" | "differs" | "skipped";
  /** What differs, or why it was skipped. */
  notes: string[];
}

/** Gives the result if there was one, even where it differs, so that the calls that depend on it are still made. */
export type Probe = <Shape extends z.ZodType>(
  tool: string,
  input: Fields | undefined,
  shape: Shape,
) => Promise<z.output<Shape> | undefined>;

export function prober(call: (tool: string, input: Fields) => Promise<unknown>, results: ProbeResult[]): Probe {
  return async (tool, input, shape) => {
    if (!input) return void results.push({ tool, status: "skipped", notes: ["there is nothing to try it on"] });
    try {
      const result = await call(tool, input);
      // The same fault in every row is one difference.
      const faults = shape
        .safeParse(result)
        .error?.issues.map(({ path, message }) => `${path.join(".").replace(/\.\d+/g, ".*")}: ${message}`);
      results.push({ tool, status: faults ? "differs" : "same", notes: [...new Set(faults)] });
      return result as z.output<typeof shape>;
    } catch (error) {
      results.push({
        tool,
        status: error instanceof RefusedError ? "skipped" : "differs",
        notes: [describeError(error)],
      });
      return undefined;
    }
  };
}

export const [text, number, flag] = [z.string(), z.number(), z.boolean()];
export const anyObject = z.record(text, z.unknown());
export const anyList = z.array(z.unknown());

export function row<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.object({ id: number, ...shape });
}

export function listOf<Item extends z.ZodType>(item: Item) {
  return z.object({ count: number, data: z.array(item) });
}

/** The input that names a record, if there is one. */
export function naming(field: string, record: { id: number } | undefined): Fields | undefined {
  return record && { [field]: record.id };
}
