import type { Block } from "../playbook/schema.ts";

/** Blocks as the bits of a BigInt, so that graphs dense with joins stay cheap: `|` is their union, `&` their intersection. */
export type BlockSet = bigint;

export const NO_BLOCKS: BlockSet = 0n;
export const ALL_BLOCKS: BlockSet = -1n;

/** Gives each of some blocks its bit. */
export class BlockSets {
  private readonly bits: Map<Block, BlockSet>;

  constructor(private readonly blocks: Block[]) {
    this.bits = new Map(blocks.map((block, at) => [block, 1n << BigInt(at)]));
  }

  /** Empty for any other block. */
  only(block: Block): BlockSet {
    return this.bits.get(block) ?? NO_BLOCKS;
  }

  first(set: BlockSet): Block | undefined {
    return set === NO_BLOCKS ? undefined : this.blocks[(set & -set).toString(2).length - 1];
  }
}
