// Moves blocks into a new input playbook that their parent calls, or refuses because that could change what a run does.
import { compile } from "../../compile/compile.ts";
import { findDrift } from "../../compile/drift.ts";
import { type PairText, sealedPair, whyNotWritable } from "../../compile/pair.ts";
import { functionName, identifier } from "../../playbook/blocks.ts";
import { printDatapath } from "../../playbook/datapath.ts";
import { outputVariable } from "../../playbook/generated-names.ts";
import { type Reference, referencesOf } from "../../playbook/references.ts";
import type { Block, Edge, Playbook } from "../../playbook/schema.ts";
import { edgeBetween } from "../../refactor/rename.ts";
import type { ShortBlock } from "../blocks/kind.ts";
import { Draft, END, START } from "../draft.ts";
import { type Edited, editPair } from "../edit-pair.ts";
import { layOut } from "../layout.ts";
import { mapAll } from "../mistakes.ts";
import { expandSettings, releaseOf } from "../settings.ts";
import { followMove, globalCodeFor, refuseBoundToRun } from "./code.ts";
import { Cut, CutRefused, type Exit, namesOf } from "./cut.ts";
import { keepChildJoins, keepParentJoins } from "./joins.ts";
import { refuseNewLink, restoreLink, routeLinks } from "./links.ts";
import { refuseJoinedStacks, refuseRaces, refuseRepeats, refuseSplitStacks, refuseUnsettledReads } from "./order.ts";
import { placeCall } from "./place.ts";
import { describePort, type Port, Ports, uniqueName } from "./ports.ts";
import { MAX_PORTS, route } from "./route.ts";
import { refuseSharedState } from "./shared-state.ts";
import { Timing } from "./timing.ts";

export interface Child {
  name: string;
  repository: string;
  /** Null where it is not known. */
  repositoryId?: number | string | null;
  createTime: string;
  /** The rules to waive at the block that calls it. */
  waived?: string[];
}

export interface Extracted {
  parent: Edited;
  child: PairText & { playbook: Playbook };
  /** The names of the moved blocks. */
  moved: string[];
  /** The name of the block that calls the child. */
  call: string;
}

type Saved = Parameters<typeof editPair>[0] & { name: string };

/** What a marker says, once the flow has come to the end of the child at its place. */
const REACHED = "yes";

const ONLY_HANDS_OVER = "this call only hands over what the child's blocks read before they were moved there.";

/** Writes nothing. It throws `EditRefused`. */
export function extractBlocks(saved: Saved, names: string[], child: Child): Extracted {
  let made: Omit<Extracted, "parent"> | undefined;
  const parent = editPair(saved, (draft) => {
    const ids = new Set(mapAll(names, (name) => draft.named(name).id));
    const cut = new Cut(structuredClone(draft.playbook), { ...draft.state, keyOrder: new Map(draft.keyOrder) }, ids);
    const move = new Move(cut, draft, child, saved.name);
    const { playbook, state } = move.make();
    // A function in a style that we do not know moves as it was saved.
    const kept = new Map([...(keptIn(saved) ?? [])].filter(([, { blockId }]) => ids.has(blockId ?? "")));
    const compiled = compile(playbook, { ...state, kept });
    const refusal = whyNotWritable(compiled);
    if (refusal) throw new CutRefused("compile", `The child cannot be compiled: ${refusal}.`);
    made = { child: { ...sealedPair(compiled), playbook }, moved: cut.blocks.map(functionName), call: move.callName };
  });
  return { ...(made as Omit<Extracted, "parent">), parent };
}

function keptIn({ playbook, python }: Saved) {
  return python === undefined ? undefined : findDrift(playbook, python).compiled.state.kept;
}

class Move {
  readonly callName: string;
  private readonly inputs: Ports;
  private readonly outputs: Ports;
  /** For each exit that is not always taken: a format block that runs in its place, and so tells the parent. */
  private readonly markers = new Map<Exit, { name: string; port: Port }>();

  constructor(
    private readonly cut: Cut,
    private readonly parent: Draft,
    private readonly child: Child,
    private readonly parentName: string,
  ) {
    this.callName = this.freeName(`playbook_${identifier(child.name)}_1`);
    this.inputs = new Ports("input", this.callName, this.freeName("unpack_inputs"));
    this.outputs = new Ports("output", this.callName, this.freeName(`unpack_${identifier(child.name)}`));
  }

  /** Changes the parent, and gives the child. */
  make(): Draft {
    const { cut, parent, inputs, outputs } = this;
    const globalCode = globalCodeFor(cut);
    refuseBoundToRun(cut, globalCode !== undefined);
    refuseSplitStacks(cut);
    refuseJoinedStacks(cut);
    refuseRaces(cut);

    const [routedIn, routedOut] = [route(cut, parent, inputs), route(cut, parent, outputs)];
    const routed = [...routedIn, ...routedOut];
    const links = [...routeLinks(cut, routedIn, inputs), ...routeLinks(cut, routedOut, outputs)];
    refuseRepeats(routed, cut);
    for (const exit of cut.exits.filter(({ isSure }) => !isSure)) this.addMarker(exit);
    for (const { all, direction } of [inputs, outputs])
      if (all.length > MAX_PORTS)
        throw new CutRefused(
          "ports",
          `The child would need ${all.length} ${direction}s (${all.map(({ name }) => name).join(", ")}), and the limit is ${MAX_PORTS}. Also move the blocks that ${direction === "input" ? "give" : "read"} them, or move fewer.`,
        );

    const child = this.buildChild(globalCode);
    const rows = this.replaceInParent();
    const [[call], gates] = [rows[0] as [Block], rows.flat().filter(({ type }) => type !== "decision")];
    keepParentJoins(cut, parent, gates);
    const timing = new Timing(parent.playbook, parent.state);
    const standsFor = [...this.markers].map(
      ([{ targets, isOnlyWayIn }, { name }]) => [child.named(name), isOnlyWayIn ? targets[0] : undefined] as const,
    );
    keepChildJoins(cut, child, new Map(standsFor), ({ id }) => timing.precedes(timing.graph.block(id) as Block, call));
    const newParent = { timing, call, last: gates.at(-1) as Block };
    refuseUnsettledReads(routed, cut, newParent);
    refuseSharedState(cut, newParent);

    for (const side of [timing, new Timing(child.playbook, child.state)]) {
      followMove(cut, side, routed);
      for (const reader of new Set(routed.map((one) => one.reader))) {
        if (side.graph.block(reader.id) !== reader) continue;
        const link = links.find(({ action }) => action === reader);
        if (link) restoreLink(link, side);
        else refuseNewLink(reader, cut, side);
      }
    }
    const readers = cut.blocks.filter((block) => readsNewArtifacts(block, child.playbook));
    if (readers.length > 0)
      parent.notes.push(
        `The child reads the case's artifacts itself, in ${namesOf(...readers)}. It inherits the scope of its parent's run.`,
      );
    layOut(child.playbook);
    placeCall(parent.playbook, cut.entries[0], rows);
    return child;
  }

  private freeName(wanted: string): string {
    return uniqueName(wanted, (name) => this.cut.graph.ownerOf(name) !== undefined);
  }

  private addMarker(exit: Exit): void {
    const name = this.freeName(`${functionName(exit.targets[0])}_is_next`);
    const parts = { kind: "formatted_data", block: name, path: "" } as const;
    const port = this.outputs.add({ kind: "text", from: new Map([["", { ...parts, text: printDatapath(parts) }]]) });
    this.markers.set(exit, { name, port });
  }

  private buildChild(globalCode: string | undefined): Draft {
    const { cut, parent, inputs, outputs, markers } = this;
    const { playbook: old } = cut;
    const sent = outputs.sending();
    const described = (ports: Ports, more = (_: Port) => ({})) =>
      Object.fromEntries(ports.all.map((port) => [port.name, { ...describePort(port, old), ...more(port) }]));
    const settings = {
      type: "data" as const,
      description: `Runs ${cut.blocks.map(functionName).join(", ")} for ${this.parentName}.`,
      // The playbook's waivers cover the moved blocks too.
      notes: old.coa.data.notes?.match(/soarctl-ignore .*/g)?.join("\n"),
      category: old.category ?? undefined,
      draft: old.draft_mode ?? undefined,
      global_code: globalCode,
      inputs: described(inputs),
      outputs: described(outputs, (port) => ({ from: sent.datapaths.get(port) })),
    };
    const playbook = { ...expandSettings(settings, releaseOf(old), parent.editor), create_time: this.child.createTime };
    const dialect = { ...parent.editor.dialect, enterpriseSecurity: false };
    const child = new Draft(playbook, { dialect, keyOrder: parent.keyOrder });
    // Blocks keep their ids, which joins and prompts refer to.
    const start = child.add(START, { type: "start" }, parent.named(START).id);
    const end = child.add(END, { type: "end", code: sent.code }, parent.named(END).id);
    for (const { id } of cut.blocks) playbook.coa.data.nodes[id] = parent.playbook.coa.data.nodes[id] as Block;
    child.reserve(parent.blocks.map(({ id }) => id));
    child.reindex();

    const first = inputs.values.length > 0 ? child.add(inputs.unpacker, unpacking(inputs)) : start;
    if (first !== start) child.edges.push(edgeBetween(start.id, first.id));
    child.edges.push(...cut.entries.map(({ id }) => edgeBetween(first.id, id)));
    const ends = new Map<string, string>();
    for (const [{ targets }, { name }] of markers) {
      const note = `Tells ${this.parentName} to go on with ${targets.map(functionName).join(", ")}.`;
      const { id } = child.add(name, { type: "format", template: REACHED, note });
      for (const target of targets) ends.set(target.id, id);
      child.edges.push(edgeBetween(id, end.id));
    }
    const leaving = cut.blocks.flatMap((block) => cut.graph.edgesFrom(block));
    const targetOf = ({ targetNode }: Edge) =>
      playbook.coa.data.nodes[targetNode] ? targetNode : (ends.get(targetNode) ?? end.id);
    child.edges.push(...withoutTwins(leaving.map((edge) => retargeted(edge, targetOf(edge)))));
    return child;
  }

  /** Gives the new blocks in rows: the call, the block that unpacks its outputs, and the decisions. */
  private replaceInParent(): Block[][] {
    const { cut, parent, inputs, outputs, markers } = this;
    const { name, repository, repositoryId, waived = [] } = this.child;
    const { nodes } = parent.playbook.coa.data;
    const sent = inputs.sending();
    const call = parent.add(this.callName, {
      type: "playbook",
      playbook: `${repository}/${name}`,
      playbook_type: "data",
      inputs: Object.fromEntries([...sent.datapaths].map(([port, datapaths]) => [port.name, datapaths])),
      code: sent.code,
      note: waived.map((rule) => `soarctl-ignore ${rule}: ${ONLY_HANDS_OVER}`).join("\n") || undefined,
    });
    if (repositoryId !== undefined) Object.assign(call.data, { playbookRepo: repositoryId ?? undefined });
    const optional = cut.entries.length === 1 && cut.entries[0].data.advanced?.notRequiredJoins;
    if (optional) call.data.advanced = { ...call.data.advanced, notRequiredJoins: optional };
    const isMoved = (id: string) => cut.blocks.some((block) => block.id === id);
    const edges = parent.edges.filter(({ sourceNode }) => !isMoved(sourceNode));
    parent.playbook.coa.data.edges = withoutTwins(
      edges.map((edge) => (isMoved(edge.targetNode) ? retargeted(edge, call.id) : edge)),
      call.id,
    );
    for (const { id } of cut.blocks) delete nodes[id];

    const last = outputs.values.length > 0 ? parent.add(outputs.unpacker, unpacking(outputs)) : call;
    if (last !== call) parent.rewire(call, [[last.id]]);
    const idsOf = ({ targets }: Exit) => targets.map(({ id }) => id);
    const areExclusive = (a: Exit, b: Exit) =>
      a === b || a.edges.every((one) => b.edges.every((other) => cut.timing.areExclusiveEdges(one, other)));
    const guarded = [...markers.keys()];
    const groups = guarded.every((a) => guarded.every((b) => areExclusive(a, b)))
      ? [guarded]
      : guarded.map((exit) => [exit]);
    const decisions = new Map<Exit, Block>();
    for (const exits of groups.filter((group) => group.length > 0)) {
      const branches = exits.map((exit) => ({
        name: functionName(exit.targets[0]).replaceAll("_", " "),
        if: { param: outputs.datapathOf(markers.get(exit)?.port as Port), op: "==", value: REACHED },
      }));
      const note = `Goes on only if ${name} came to the place where the next block used to follow.`;
      const wanted = `after_${identifier(name)}`;
      const decision = parent.add(
        uniqueName(wanted, (one) => parent.has(one)),
        { type: "decision", branches, note },
      );
      parent.rewire(decision, exits.map(idsOf));
      for (const exit of exits) decisions.set(exit, decision);
    }
    const next = new Set(cut.exits.flatMap((exit) => decisions.get(exit)?.id ?? idsOf(exit)));
    // SOAR waits for a child only if an edge leaves its block.
    parent.rewire(last, [next.size > 0 ? [...next] : [parent.named(END).id]]);
    return [[call], last === call ? [] : [last], [...new Set(decisions.values())]].filter((row) => row.length > 0);
  }
}

function readsNewArtifacts({ id }: Block, playbook: Playbook): boolean {
  const block = playbook.coa.data.nodes[id] as Block;
  const isOwn = ({ datapath }: Reference) => datapath.kind === "artifact" && !datapath.filter && !datapath.block;
  return block.data.advanced?.scope !== "all" && referencesOf(playbook, block).some(isOwn);
}

/** The code block that takes whole values out of their lists of one. */
function unpacking(ports: Ports): ShortBlock {
  const { values, unpacker } = ports;
  const columns = values.map(
    (port) => `${identifier(ports.datapathOf(port).replace(":playbook_output:", ":output:"))}_values`,
  );
  return {
    type: "code",
    note: `Each of these ${ports.direction}s is a list of one, so that it arrives whole.`,
    inputs: values.map((port) => ports.datapathOf(port)),
    outputs: values.map(({ name }) => name),
    code: values
      .map(({ name }, at) => `${outputVariable(unpacker, name)} = next(iter(${columns[at]}), None)`)
      .join("\n"),
  };
}

function retargeted(edge: Edge, target: string): Edge {
  if (edge.targetNode === target) return structuredClone(edge);
  const { id, targetNode, targetPort } = edgeBetween(edge.sourceNode, target);
  return { ...structuredClone(edge), id, targetNode, targetPort };
}

/** Edges that now have the same two ends become one. With `target`, only those into that block. */
function withoutTwins(edges: Edge[], target?: string): Edge[] {
  const firsts = new Map<string, Edge>();
  return edges.filter((edge) => {
    const key = `${edge.sourceNode} ${edge.targetNode}`;
    const first = firsts.get(key);
    if (!first || (target !== undefined && edge.targetNode !== target)) return firsts.set(key, edge);
    const more = edge.conditions?.filter(({ index }) => !first.conditions?.some((one) => one.index === index));
    first.conditions?.push(...(more ?? []));
    return false;
  });
}
