import { blocksNamedBy } from "../../playbook/datapath.ts";
import { Graph } from "../../playbook/graph.ts";
import { referencesOf } from "../../playbook/references.ts";
import type { Block, Playbook } from "../../playbook/schema.ts";
import { withDispatchers } from "../../refactor/dispatchers.ts";
import { type Envelope, envelopeOf } from "./envelope.ts";

/** Some of a playbook's blocks with the edges between them. */
export function selectionOf(playbook: Playbook, blocks: Block[]): Envelope {
  const nodes = Object.fromEntries(withDispatchers(playbook, blocks).map((block) => [block.id, block]));
  const edges = playbook.coa.data.edges?.filter(
    ({ sourceNode, targetNode }) => Object.hasOwn(nodes, sourceNode) && Object.hasOwn(nodes, targetNode),
  );
  return envelopeOf({ coa: { ...playbook.coa, data: { nodes, edges } } });
}

/** What the blocks read that the playbook they are pasted into must supply. */
export function outsideReads(clip: Playbook): string[] {
  const graph = new Graph(clip);
  const reads = graph.blocks.flatMap((block) =>
    referencesOf(clip, block).flatMap(({ value, datapath }) => {
      const needs = blocksNamedBy(datapath)
        .filter((name) => !graph.named(name))
        .map((name) => `a block ${name}`);
      if (datapath.kind === "playbook_input" && datapath.block === undefined) needs.push("that input");
      return needs.length > 0
        ? `${block.data.functionName} reads ${value}, so the playbook needs ${needs.join(" and ")}.`
        : [];
    }),
  );
  return [...new Set(reads)];
}
