import { diffVersions, layoutResult } from "../diff/diff.ts";
import { InputError, RefusedError } from "../platform/errors.ts";
import { didYouMean } from "../platform/text.ts";
import { Graph } from "../playbook/graph.ts";
import type { LoadedPlaybook } from "../sources/load.ts";

/** A copy with some blocks, given by id or name, at other positions. It is proved that nothing else differs. */
export function withBlocksMoved(
  before: LoadedPlaybook & { python: string },
  positions: Record<string, { x: number; y: number }>,
) {
  const item = { ...before, playbook: structuredClone(before.playbook) };
  const graph = new Graph(item.playbook);
  for (const [key, position] of Object.entries(positions)) {
    const block = graph.block(key) ?? graph.named(key);
    if (!block)
      throw new InputError(
        `${item.name} has no block "${key}".${didYouMean(
          key,
          graph.blocks.map(({ data }) => data.functionName),
        )}`,
      );
    Object.assign(block, position);
  }
  const diff = diffVersions(before, item);
  const { reasons } = layoutResult(diff);
  if (reasons.length > 0) throw new RefusedError(`More than the layout would change: ${reasons.join("; ")}.`);

  return { item, diff };
}
