// The editor stores a block's left edge, and draws some types narrower than the rest.
import type { Block } from "./schema.ts";

export const BLOCK_WIDTH = 240;

const NARROW_WIDTHS = new Map([
  ["start", 200],
  ["end", 200],
  ["decision", 80],
  ["filter", 120],
]);

/** How far right of a full-width block it must sit to have the same middle. */
export function insetOf({ type }: Block): number {
  return (BLOCK_WIDTH - (NARROW_WIDTHS.get(type) ?? BLOCK_WIDTH)) / 2;
}
