// The datapaths by which one side of a cut reads the other, and which of them must keep their rows together.
import { rowSourceOf } from "../../compile/variables.ts";
import { callsCustomFunction, conditionsOf, identifier, isAction } from "../../playbook/blocks.ts";
import { type Datapath, sourceOf, stepsOf } from "../../playbook/datapath.ts";
import type { Graph } from "../../playbook/graph.ts";
import { type Reference, referencesOf } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import { type Cut, CutRefused, namesOf } from "./cut.ts";

export type Direction = "input" | "output";

export interface Crossing {
  reader: Block;
  reference: Reference;
  /** The same data, as the side that has it reads it. */
  origin: Datapath;
  /** The first filter on the reader's side that the rows pass. */
  filter?: string;
  /** A `cell` makes one call for each row, a `column` is all rows at once, and `text` fills a template. */
  form: "cell" | "column" | "text" | "test";
}

type Traced = Pick<Crossing, "origin" | "filter">;

/** A datapath may spell a block as its label does. */
export function blockCalled(name: string | undefined, graph: Graph): Block | undefined {
  return graph.named(identifier(name ?? ""));
}

export const isSingleValue = ({ kind, path }: Datapath) =>
  kind === "code_output" || (kind === "formatted_data" && path === "");

/** The lists that a datapath walks within one record, up to its last `*`. */
export function listsOf(datapath: Datapath): string {
  const steps = stepsOf(datapath).slice(datapath.kind === "artifact" ? 1 : 0);
  return steps.slice(0, steps.lastIndexOf("*") + 1).join(".");
}

/** Datapaths of one source and one shape give equally many rows. A function's `data.key` may walk a list unseen. */
export function shapeOf(datapath: Datapath): string {
  const mayWalk = datapath.kind === "custom_function_result" && /^data\.[^*]/.test(datapath.path);
  return (mayWalk ? "?" : "") + listsOf(datapath);
}

const recordsOf = (datapath: Datapath) =>
  `${datapath.filter?.block}:${datapath.filter?.condition}:${sourceOf(datapath)}`;

/** In bundles, each of which reads the same rows. `graph` is the whole playbook, as far as it has been rewritten. */
export function crossingsOf(cut: Cut, graph: Graph, direction: Direction): Crossing[][] {
  const isHome = (block: Block) => cut.has(block) === (direction === "input");
  const references = new Map(graph.blocks.map((block) => [block, referencesOf(graph.playbook, block)]));

  const trace = (datapath: Datapath, reader: Block, depth = 0): Traced | undefined => {
    const { filter, block, kind } = datapath;
    const owner = blockCalled(filter?.block ?? block, graph);
    if (!owner || depth > graph.blocks.length) {
      const isParents = !filter && !block && (kind === "playbook_input" || kind === "finding");
      return isParents && direction === "input" ? { origin: datapath } : undefined;
    }
    if (!isHome(owner)) return { origin: datapath };
    if (!filter) return undefined;
    const tested = (references.get(owner) ?? []).filter(({ path }) => conditionAt(path) === filter.condition - 1);
    const same = tested.filter((one) => sourceOf(one.datapath) === sourceOf(datapath));
    const traced = (same.length > 0 ? same : tested).map((one) => trace(one.datapath, owner, depth + 1));
    const first = traced.find(Boolean);
    if (!first) return undefined;
    const isOneSource = traced.every((one) => one && recordsOf(one.origin) === recordsOf(first.origin));
    if (same.length === 0 || !isOneSource || isSingleValue(datapath))
      throw new CutRefused(
        "filtered",
        `${namesOf(reader)} reads ${datapath.text}, which ${namesOf(owner)} could not select from a list of plain values. Keep ${namesOf(owner)} on the same side as what it tests.`,
      );
    return {
      origin: { ...first.origin, path: datapath.path },
      filter: first.filter ?? `${owner.id} ${filter.condition}`,
    };
  };

  const crossings = [...references].flatMap(([reader, own]) =>
    own.flatMap((reference): Crossing[] => {
      const filter = blockCalled(reference.datapath.filter?.block, graph);
      // What the parent reads of a moved filter depends on how that filter gets its own rows.
      if (!isHome(reader) && !(direction === "input" && filter && isHome(filter))) return [];
      const traced = trace(reference.datapath, reader);
      if (traced && !isHome(reader) && reader.type === "filter")
        throw new CutRefused(
          "filtered",
          `The rows that ${namesOf(reader)} tests would go into the child and come back. Keep it on the same side as ${namesOf(filter as Block)}.`,
        );
      return traced ? [{ reader, reference, ...traced, form: formOf(reader, reference, cut) }] : [];
    }),
  );

  const passed = new Set(crossings.map(({ filter }) => filter));
  const bundles = new Map<string, Crossing[]>();
  for (const [at, crossing] of crossings.entries()) {
    const { reader, reference, origin, form } = crossing;
    const condition = conditionAt(reference.path);
    const filter = crossing.filter ?? `${reader.id} ${Number(condition) + 1}`;
    const isEither = conditionsOf(reader)[condition ?? -1]?.logic === "or";
    const key = passed.has(filter)
      ? `${filter} ${recordsOf(origin)}`
      : form === "test"
        ? `${reference.path.slice(0, isEither ? -1 : -2)} ${recordsOf(origin)}`
        : form === "text" || isSingleValue(origin)
          ? String(at)
          : `${reader.id} ${rowSourceOf(reference.datapath)}`;
    bundles.set(key, [...(bundles.get(key) ?? []), crossing]);
  }
  return [...bundles.values()];
}

/** The index of the branch that a slot of a filter or decision belongs to. */
function conditionAt(path: Reference["path"]): number | undefined {
  return path[5] === "conditions" ? Number(path[6]) : undefined;
}

function formOf(reader: Block, { use, field }: Reference, { state }: Cut): Crossing["form"] {
  if (use === "condition" || use === "loop") return "test";
  if (isAction(reader)) return use === "template" && !state.dialect.templateParametersRead ? "text" : "cell";
  if (use === "template") return "text";
  if (reader.type !== "utility" || !callsCustomFunction(reader)) return "column";
  const fields = reader.data.utilities?.[reader.data.customFunction?.name ?? ""]?.fields;
  return fields?.find(({ name }) => name === field)?.inputType === "list" ? "column" : "cell";
}
