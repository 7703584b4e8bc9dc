import { NO_BLOCKS } from "../../analysis/block-sets.ts";
import { conditionsOf, isAsynchronous } from "../../playbook/blocks.ts";
import { blocksNamedBy } from "../../playbook/datapath.ts";
import { hasJoin } from "../../playbook/joins.ts";
import { referencesOf } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import { type Cut, CutRefused, namesOf } from "./cut.ts";
import { producersOf, type Routed } from "./route.ts";
import { hasCode, type Timing } from "./timing.ts";

/** The parent after the move. `last` is the block after which all of the child's outputs can be read. */
export interface NewParent {
  timing: Timing;
  call: Block;
  last: Block;
}

/** Whether `earlier` is over whenever `later` starts, both before the move and after it. They are on different sides. */
export function staysBefore(earlier: Block, later: Block, cut: Cut, { timing, call, last }: NewParent): boolean {
  const now = (block: Block) => timing.graph.block(block.id) as Block;
  const isSettledNow = cut.has(earlier) ? timing.isSettled(last, now(later)) : timing.isSettled(now(earlier), call);
  return isSettledNow && cut.timing.isSettled(earlier, later);
}

export function refuseUnsettledReads(routed: Routed[], cut: Cut, parent: NewParent): void {
  const { graph, timing } = cut;
  for (const { reader: copy, origin, port } of routed) {
    const reader = graph.block(copy.id) as Block;
    for (const producer of producersOf(origin, cut).filter((one) => cut.has(one) !== cut.has(reader))) {
      const refuse = (cause: string, why: string) =>
        new CutRefused(cause, `${namesOf(reader)} reads ${namesOf(producer)}, ${why}. Keep them on the same side.`);
      if (timing.flow.isReachable(reader) && !staysBefore(producer, reader, cut, parent))
        throw refuse("order", "which may not have finished by then");
      // Old editors read a code block's output with no test of whether it was ever saved.
      const isSaved = cut.has(reader)
        ? parent.timing.precedes(parent.timing.graph.block(producer.id) as Block, parent.call)
        : savesOrEndsCut(producer, cut) && reader.type !== "end" && timing.precedes(producer, reader);
      if (port.kind === "value" && !cut.state.dialect.guardedRunData && !isSaved)
        throw refuse("order", "and this version of SOAR raises an exception if that has not run");
    }
  }
}

/** The first block of a cut fails to save only by raising, and then no other block of the cut runs. */
function savesOrEndsCut(block: Block, { sure, entries }: Cut): boolean {
  const returns = !!block.customCode || /\breturn\b/.test(block.userCode ?? "");
  return sure.has(block) || (entries.length === 1 && entries[0] === block && !returns);
}

/** Two blocks of the parent that race, of which only one comes after the child. */
export function refuseRaces(cut: Cut): void {
  const { graph, timing, playbook } = cut;
  for (const reader of timing.flow.order.filter((block) => !cut.has(block))) {
    const names = referencesOf(playbook, reader).flatMap(({ datapath }) => blocksNamedBy(datapath));
    for (const producer of new Set(names.flatMap((name) => graph.named(name) ?? []))) {
      if (cut.has(producer) || producer === reader || cut.delaysAlike(reader, producer)) continue;
      if (!timing.isSettled(producer, reader))
        throw new CutRefused(
          "order",
          `${namesOf(reader)} reads ${namesOf(producer)} without waiting for it, and the move would change which of them runs first. Make it wait, or move both.`,
        );
    }
  }
}

/** Each call of a child starts with no results, while blocks that run again see those of their earlier passes too. */
export function refuseRepeats(routed: Routed[], cut: Cut): void {
  const { graph, timing, blocks, entries, exits } = cut;
  const repeater = timing.repeaterOf(entries[0]);
  if (!repeater) return;
  const isRead = (block: Block) =>
    blocks.some((reader) =>
      referencesOf(cut.playbook, reader).some(({ datapath }) => producersOf(datapath, cut).includes(block)),
    );
  const remembers = (block: Block) =>
    hasCode(block) || (block !== entries[0] && hasJoin(graph, block)) || (isAsynchronous(block) && isRead(block));
  const changes = ({ origin }: Routed) => producersOf(origin, cut).some((producer) => timing.repeaterOf(producer));
  if (blocks.some(remembers) || routed.some(changes) || exits.some(({ isSure }) => !isSure))
    throw new CutRefused(
      "repeats",
      `${namesOf(entries[0])} can run more than once, since several paths arrive at ${namesOf(repeater)}, and each call of a child would forget the one before. Start the cut where those paths part.`,
    );
}

/** An exception also stops the blocks that were next to be called, but none across the boundary of a child. */
export function refuseSplitStacks(cut: Cut): void {
  const { graph, timing } = cut;
  for (const fork of timing.flow.order) {
    const lanes = [...conditionsOf(fork).keys()].map((branch) => graph.successors(fork, branch));
    const stacks = fork.type === "decision" ? lanes : [timing.calledBy(fork)];
    for (const calls of stacks.map((stack) => stack.filter(({ type }) => type !== "end")))
      for (const [at, earlier] of calls.slice(0, -1).entries()) {
        const behindCut = timing.stackOf(timing.stackOf([earlier]).filter((block) => cut.has(block) || cut.has(fork)));
        for (const code of behindCut.filter((block) => block.type !== "end" && hasCode(block))) {
          const staysTogether = (later: Block) =>
            cut.has(fork) ? cut.has(code) || !cut.has(later) : cut.has(code) && cut.has(later);
          const spared = calls.slice(at + 1).filter((later) => !staysTogether(later));
          if (spared.length > 0)
            throw new CutRefused(
              "exception",
              `If the code of ${namesOf(code)} raises an exception, ${namesOf(...spared)} does not run, and after the move it would. Move ${namesOf(fork.type === "start" ? earlier : fork, code, ...spared)} together.`,
            );
        }
      }
  }
}

/** One callback of the parent calls all that follows the child, so an exception there must stop the same blocks as before. */
export function refuseJoinedStacks({ timing, exits, followers }: Cut): void {
  const origins = timing.flow.origins();
  const calls = exits.flatMap(({ targets, edges }) => {
    const origin = edges.reduce((all, edge) => all | (origins.get(timing.sourceOf(edge)) ?? NO_BLOCKS), NO_BLOCKS);
    return targets.map((target) => ({ target, edges, origin }));
  });
  for (const [at, { target, edges, origin }] of calls.entries()) {
    const code = timing.stackOf([target]).find((block) => block.type !== "end" && hasCode(block));
    if (!code) continue;
    for (const [otherAt, other] of calls.entries()) {
      const wasStopped = other.origin === origin && followers.indexOf(other.target) > followers.indexOf(target);
      const isExclusive = edges.every((one) => other.edges.every((edge) => timing.areExclusiveEdges(one, edge)));
      if (wasStopped === otherAt > at || isExclusive) continue;
      throw new CutRefused(
        "exception",
        `If the code of ${namesOf(code)} raises an exception, ${namesOf(other.target)} ${wasStopped ? "does not run, and after the move it would" : "still runs, and after the move it would not"}. Move ${namesOf(target, code, other.target)} too, or end the cut sooner.`,
      );
    }
  }
}
