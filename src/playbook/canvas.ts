// The editor stores a block's left edge, and draws some types narrower than the rest.
import { descriptorOf } from "./block-types/index.ts";
import type { Block } from "./schema.ts";

export const BLOCK_WIDTH = 240;

/** How far right of a full-width block it must sit to have the same middle. */
export function insetOf(block: Block): number {
  return (BLOCK_WIDTH - (descriptorOf(block).width ?? BLOCK_WIDTH)) / 2;
}
