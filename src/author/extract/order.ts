// A child starts a little later than its blocks did, and its parent goes on only when it has ended. These are the ways in
// which that could change what a block sees.
import { readPython } from "../../languages/python/read.ts";
import { calleeOf, conditionsOf, isAsynchronous } from "../../playbook/blocks.ts";
import { blocksNamedBy, firstKey } from "../../playbook/datapath.ts";
import { hasJoin } from "../../playbook/joins.ts";
import { phantomCallsIn } from "../../playbook/phantom/calls.ts";
import { referencesOf } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import { reachedFrom } from "../../playbook/walks.ts";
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
function staysBefore(earlier: Block, later: Block, cut: Cut, { timing, call, last }: NewParent): boolean {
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
        : cut.sure.has(producer) && reader.type !== "end" && timing.precedes(producer, reader);
      if (port.kind === "value" && !cut.state.dialect.guardedRunData && !isSaved)
        throw refuse("order", "and this version of SOAR raises an exception if that has not run");
    }
  }
}

/** Two blocks of the parent that race, of which only one comes after the child. */
export function refuseRaces(cut: Cut): void {
  const { graph, timing, playbook } = cut;
  const follows = (block: Block) => cut.blocks.some((moved) => timing.flow.leadsTo(moved, block));
  const alwaysFollows = (block: Block) => cut.entries.some((entry) => timing.precedes(entry, block));
  for (const reader of timing.flow.order.filter((block) => !cut.has(block))) {
    const names = referencesOf(playbook, reader).flatMap(({ datapath }) => blocksNamedBy(datapath));
    for (const producer of new Set(names.flatMap((name) => graph.named(name) ?? []))) {
      const pair = [reader, producer];
      if (cut.has(producer) || producer === reader || !pair.some(follows) || pair.every(alwaysFollows)) continue;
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
  const calledAtOnce = (block: Block) => (isAsynchronous(block) ? [] : graph.successors(block));
  for (const fork of timing.flow.order) {
    const lanes = [...conditionsOf(fork).keys()].map((branch) => graph.successors(fork, branch));
    const stacks = fork.type === "decision" ? lanes : [fork.type === "filter" ? lanes.flat() : graph.successors(fork)];
    for (const calls of stacks.map((stack) => stack.filter(({ type }) => type !== "end")))
      for (const [at, earlier] of calls.slice(0, -1).entries()) {
        const stack = reachedFrom([earlier], calledAtOnce);
        const behindCut = reachedFrom(
          stack.filter((block) => cut.has(block) || cut.has(fork)),
          calledAtOnce,
        );
        for (const code of behindCut.filter((block) => block.type !== "end" && hasCode(block))) {
          const staysTogether = (later: Block) =>
            cut.has(fork) ? cut.has(code) || !cut.has(later) : cut.has(code) && cut.has(later);
          const spared = calls.slice(at + 1).filter((later) => !staysTogether(later));
          if (spared.length > 0)
            throw new CutRefused(
              "exception",
              `If the code of ${namesOf(code)} raises an exception, ${namesOf(...spared)} does not run, and after the move it would. Move ${namesOf(fork === graph.named("on_start") ? earlier : fork, code, ...spared)} together.`,
            );
        }
      }
  }
}

/** The parts of a case that the `phantom` API changes. */
const CHANGED_BY: [api: RegExp, part: string][] = [
  [/^(set_status|close)$/, "status"],
  [/^set_severity$/, "severity"],
  [/^set_sensitivity$/, "sensitivity"],
  [/^set_label$/, "label"],
  [/^(set_owner|assign)$/, "owner"],
  [/^(add|remove)_tags$/, "tags"],
  [/^set_phase$/, "phase"],
  [/^promote$/, "container_type"],
  [/^update$|^container_update/, "container"],
  [/^(add|delete|save)_artifact$|^artifact_(create|update)/, "artifacts"],
  [/^(add|set|remove|delete_from)_list$/, "lists"],
];

function partsOf(block: Block, { playbook }: Cut): { changed: string[]; read: string[]; adds: boolean } {
  const code = readPython(block.customCode || block.userCode || "", hasCode(block));
  const calls = phantomCallsIn(code).map(({ api }) => api);
  if (block.type === "utility") calls.push(...(calleeOf(block)?.split("/") ?? Object.keys(block.data.values ?? {})));
  const read = referencesOf(playbook, block).flatMap(({ datapath: { kind, path, filter, block: producer } }) => {
    if (kind === "container")
      return firstKey(path).replace(/^owner_\w+|^current_(phase)_id$/, (_, phase) => phase ?? "owner");
    return kind === "custom_list" ? "lists" : kind === "artifact" && !filter && !producer ? "artifacts" : [];
  });
  if (block.type === "prompt" && JSON.stringify(block.data.approver ?? "").includes("container_owner"))
    read.push("owner");
  if (calls.some((api) => /^(get|check)_list$/.test(api))) read.push("lists");
  if (code.strings.some(({ text }) => text.startsWith("artifact:"))) read.push("artifacts");
  if (code.names.some(({ name, node }) => name === "container" && node.parent?.type === "MemberExpression"))
    read.push("container");
  return {
    changed: CHANGED_BY.flatMap(([api, part]) => (calls.some((call) => api.test(call)) ? part : [])),
    read: read.filter((part) => part !== "id"),
    adds: calls.some((call) => /^(add_artifact|save_artifact|artifact_create)/.test(call)),
  };
}

const isField = (part: string) => part !== "artifacts" && part !== "lists";
const overlaps = (a: string) => (b: string) => a === b || ([a, b].includes("container") && isField(a) && isField(b));

/** One block changes a part of the case that a block on the other side reads or changes. */
export function refuseSharedState(cut: Cut, parent: NewParent): void {
  const { timing, graph } = cut;
  const parts = new Map(timing.flow.order.map((block) => [block, partsOf(block, cut)]));
  const follows = (block: Block) => cut.blocks.some((moved) => timing.flow.leadsTo(moved, block));
  const calledAtOnce = (block: Block) => (isAsynchronous(block) ? [] : graph.successors(block));
  for (const [writer, { changed, adds }] of parts)
    for (const [other, { read, changed: alsoChanged }] of changed.length > 0 ? parts : []) {
      const isAcross = cut.has(writer) !== cut.has(other);
      const isDelayed = !cut.has(writer) && !cut.has(other) && follows(writer) !== follows(other);
      if (!(isAcross || isDelayed) || timing.areExclusive(writer, other)) continue;
      const isBefore = (a: Block, b: Block) => (isAcross ? staysBefore(a, b, cut, parent) : timing.isSettled(a, b));
      const seen = changed.find((part) => read.some(overlaps(part)));
      const part = seen ?? changed.find((one) => one !== "artifacts" && alsoChanged.some(overlaps(one)));
      if (!part || isBefore(other, writer)) continue;
      const refuse = (why: string) =>
        new CutRefused(
          "state",
          `${namesOf(writer)} changes the ${part === "lists" ? "custom lists" : part === "container" ? "case" : `case's ${part}`}, ${why}. Keep them on the same side.`,
        );
      if (!isBefore(writer, other))
        throw refuse(`and the move could change whether ${namesOf(other)} comes before or after that`);
      if (adds && seen === "artifacts" && isAcross && other.data.advanced?.scope !== "all")
        throw refuse(`and it is not known whether ${namesOf(other)} would still have the same ones in its scope`);
      const isStale = !writer.data.advanced?.refreshNotableData && reachedFrom([writer], calledAtOnce).includes(other);
      if (seen && isField(seen) && isStale)
        throw refuse(`and ${namesOf(other)} reads the earlier value, but would then read the new one`);
    }
}
