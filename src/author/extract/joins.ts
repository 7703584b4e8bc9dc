// A join waits for the nearest blocks that call back. The move changes which those are, but must not change when it opens.
import { hasJoin } from "../../playbook/joins.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Draft } from "../draft.ts";
import { type Cut, CutRefused, namesOf } from "./cut.ts";
import { Timing } from "./timing.ts";

const timingOf = ({ playbook, state }: Draft) => new Timing(playbook, state);
const among = (blocks: Block[]) => (block: Block) => blocks.some(({ id }) => id === block.id);

/** All that a join could wait for. */
function ancestorsOf(block: Block, timing: Timing): Block[] {
  return timing.joinOf({ ...block, data: { ...block.data, advanced: undefined } } as Block).awaited;
}

function waitFor(draft: Draft, block: Block, isAwaited: (ancestor: Block) => boolean, shown: Block): Timing {
  const optional = ancestorsOf(block, timingOf(draft)).filter((ancestor) => !isAwaited(ancestor));
  draft.setOptionalJoins(
    block,
    optional.map(({ data }) => data.functionName),
  );
  const timing = timingOf(draft);
  if (timing.joinOf(block).awaited.some(among(optional)))
    throw new CutRefused(
      "join",
      `The join before ${namesOf(shown)} would need optional blocks, which this version of the editor ignores. Move ${namesOf(shown)} and all that leads to it together.`,
    );
  return timing;
}

function refuseOtherCount(old: Block, block: Block, cut: Cut, timing: Timing): void {
  if (cut.timing.opensTwice(old) !== timing.opensTwice(block))
    throw new CutRefused(
      "join",
      `Several paths arrive at ${namesOf(old)}, and the move would change how often it runs. Move ${namesOf(old)} and all that leads to it together.`,
    );
}

/** `standsFor` maps each marker of the child to the block whose join it took over, if it did. */
export function keepChildJoins(
  cut: Cut,
  child: Draft,
  standsFor: Map<Block, Block | undefined>,
  ranBefore: (block: Block) => boolean,
): void {
  for (const block of child.blocks) {
    const old = standsFor.has(block) ? standsFor.get(block) : cut.graph.block(block.id);
    if (!hasJoin(timingOf(child).graph, block)) {
      if (old && cut.entries.includes(old)) child.setOptionalJoins(block, []);
    } else if (!old || !(cut.has(old) || standsFor.has(block))) {
      // Any arrival counts, since the join that decides is still in the parent.
      waitFor(child, block, () => false, cut.entries[0]);
    } else {
      const { awaited, runsOnce } = cut.timing.joinOf(old);
      const unsure = awaited.filter((one) => !cut.has(one) && !ranBefore(one));
      if (unsure.length > 0)
        throw new CutRefused(
          "join",
          `${namesOf(old)} waits for ${namesOf(...unsure)}, which a child cannot do. Keep them on the same side.`,
        );
      const isAwaited = (ancestor: Block) => (cut.has(ancestor) ? among(awaited)(ancestor) : !runsOnce);
      refuseOtherCount(old, block, cut, waitFor(child, block, isAwaited, old));
    }
  }
}

/** `gate` is what joins now see of the child: the call, or the code block after it. */
export function keepParentJoins(cut: Cut, parent: Draft, gates: Block[]): void {
  const first = timingOf(parent);
  for (const block of first.flow.order) {
    const old = cut.graph.block(block.id);
    if (!old) continue;
    if (cut.exits.some(({ targets, isOnlyWayIn }) => isOnlyWayIn && targets.includes(old))) {
      parent.setOptionalJoins(block, []);
      continue;
    }
    const ancestors = ancestorsOf(block, first);
    const gate = ancestors.find(among(gates));
    if (!gate) continue;
    const { awaited, runsOnce } = cut.timing.joinOf(old);
    const needed = awaited.filter((one) => !cut.timing.precedesArrival(one, old));
    const lost = needed.filter((one) => !among(ancestors)(one));
    const arrivesAfter = (one: Block) =>
      first.graph.predecessors(block).some((source) => first.sureToFinish([one]).has(source));
    const refuse = (why: string) =>
      new CutRefused(
        "join",
        `${namesOf(old)} ${why}. Move ${namesOf(old)} and all that leads to it together, or end the cut sooner.`,
      );
    if (old.joinCustomCode) throw refuse("has a hand-written join, which would not follow");
    if (cut.timing.opensTwice(old)) throw refuse("can run once for each path that arrives, depending on their timing");
    if (lost.length > 0 && !(lost.every((one) => cut.sure.has(one)) && arrivesAfter(gate)))
      throw refuse(
        `waits for ${namesOf(...lost)}. It would wait for the child instead, which also ends in a run that never gets that far`,
      );
    const rival = ancestors.find((one) => among(needed)(one) && !first.areExclusive(one, gate) && !arrivesAfter(one));
    if (rival) throw refuse(`waits for ${namesOf(rival)}, and whether it opens depends on which path arrives last`);
    const awaitsGate = lost.length > 0 || (!runsOnce && first.precedesArrival(gate, block));
    const isAwaited = (one: Block) => (among(gates)(one) ? awaitsGate : among(awaited)(one));
    refuseOtherCount(old, block, cut, waitFor(parent, block, isAwaited, old));
  }
}
