// Gives each read across the cut a port that carries the same rows, and points the read at it.

import { orderKeys } from "../../compile/key-order.ts";
import { rowSourceOf } from "../../compile/variables.ts";
import type { JsonObject } from "../../platform/json.ts";
import { identifier, isAction, isBranching } from "../../playbook/blocks.ts";
import { blocksNamedBy, type Datapath, printDatapath, stepsOf } from "../../playbook/datapath.ts";
import { Graph } from "../../playbook/graph.ts";
import { slotsOf } from "../../playbook/references.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Draft } from "../draft.ts";
import { blockCalled, type Crossing, crossingsOf, isSingleValue, listsOf, shapeOf } from "./crossings.ts";
import { type Cut, CutRefused, namesOf } from "./cut.ts";
import { type Load, type Port, type Ports, uniqueName, wordFor } from "./ports.ts";
import { hasCode } from "./timing.ts";

export type Routed = Crossing & { port: Port; to: string };

/** SOAR's editor is believed to take no more inputs, or outputs, than this. No real playbook that we know has more. */
export const MAX_PORTS = 10;

/** Changes the draft, which is a copy of the cut's playbook with all its blocks still in it. */
export function route(cut: Cut, draft: Draft, ports: Ports): Routed[] {
  const { playbook } = draft;
  const bundles = crossingsOf(cut, new Graph(playbook), ports.direction);
  const wholeValues = new Set(
    bundles.flat().flatMap((one) => (isSingleValue(one.origin) && !takesText(one, cut) ? one.origin.text : [])),
  );
  const routed = bundles.flatMap((bundle) => {
    for (const crossing of bundle) refuseUnlikeRead(crossing, cut);
    keepNesting(bundle, draft);
    if (!isSingleValue((bundle[0] as Crossing).origin)) return routeRows(bundle, cut, ports);
    return bundle.map((crossing) => {
      const isWhole = wholeValues.has(crossing.origin.text);
      const port = ports.add({ kind: isWhole ? "value" : "text", from: new Map([["", crossing.origin]]) });
      return { ...crossing, port, to: isWhole ? ports.unpacked(port) : ports.datapathOf(port) };
    });
  });
  for (const { reference, to } of routed) {
    const holder = reference.path.slice(0, -1).reduce<unknown>((inner, key) => Object(inner)[key], playbook);
    (holder as JsonObject)[reference.path.at(-1) as string] = to;
  }
  return routed;
}

/** The filter or else the block that a datapath reads, if any, as it was before the move. */
export function producersOf(datapath: Datapath, { graph }: Cut): Block[] {
  const [nearest = ""] = blocksNamedBy(datapath);
  return [blockCalled(nearest, graph) ?? []].flat();
}

/** The editor nests its loops in the order of the parameters. A list that gets a loop of its own takes its source's place. */
function keepNesting(bundle: Crossing[], { playbook, keyOrder }: Draft): void {
  const cells = bundle.filter(({ form }) => form === "cell");
  const list = cells.find(({ origin, reference }) => shapeOf(origin) && reference.use === "parameter");
  if (!list?.reference.field || cells.every(({ origin }) => shapeOf(origin))) return;
  const { reader, reference } = list;
  const saved = keyOrder.get(reader.id) ?? [];
  const fields = slotsOf(playbook, reader).flatMap(({ field }) => field ?? []);
  const keys = orderKeys([...new Set([...saved, ...fields])], saved);
  const first = Math.min(...cells.map((cell) => keys.indexOf(cell.reference.field ?? "")));
  keyOrder.set(reader.id, keys.filter((key) => key !== reference.field).toSpliced(first, 0, list.reference.field));
}

function hasRun({ origin, reader }: Crossing, cut: Cut): boolean {
  const at = cut.graph.block(reader.id) as Block;
  return at.type !== "end" && producersOf(origin, cut).every((producer) => cut.timing.precedes(producer, at));
}

/** A text arrives as one row, which is as good as the text itself except where all rows are taken at once. */
function takesText(crossing: Crossing, cut: Cut): boolean {
  const { origin, form, reader } = crossing;
  return origin.kind === "formatted_data" && form !== "column" && !hasCode(reader) && hasRun(crossing, cut);
}

function refuseUnlikeRead(crossing: Crossing, cut: Cut): void {
  const { reader, reference, origin, form } = crossing;
  const { dialect } = cut.state;
  const refuse = (cause: string, why: string) =>
    new CutRefused(
      cause,
      `${namesOf(reader)} reads ${reference.value}, ${why}. Keep it on the same side as ${namesOf(...producersOf(origin, cut)) || "Start"}.`,
    );
  if (reader.customCode) throw refuse("code", "and its function is hand-written, so it would not follow");
  const splits = isBranching(reader) && (!dialect.delimiter || reader.data.advanced?.delimiter_enabled);
  if (form === "test" && splits && origin.kind === "artifact" && origin.path.includes(".cef."))
    throw refuse("delimiter", "and splits it at a delimiter, which SOAR does only for the fields of artifacts");
  if (origin.kind === "code_output" && origin.path.includes("."))
    throw refuse("rows", "but an output of code can only be passed on whole");
  if (origin.kind === "formatted_data" && origin.path && !(dialect.formatListsFanOut && hasRun(crossing, cut)))
    throw refuse("rows", "which would not arrive as the same list");
}

function routeRows(bundle: Crossing[], cut: Cut, ports: Ports): Routed[] {
  const distinct = (crossings: Crossing[]) => [
    ...new Map(crossings.map(({ origin }) => [origin.path, origin])).values(),
  ];
  const all = distinct(bundle);
  const paired = distinct(bundle.filter(({ form }) => form === "cell" || form === "test"));
  const filtered = bundle.filter(({ filter }) => filter);
  const walker = filtered.find(({ origin }) => walksLists(origin, paired));
  if (walker)
    throw new CutRefused(
      "filtered",
      `${namesOf(walker.reader)} reads ${walker.reference.value}, and it is not known that SOAR filters the lists within an input or output as it does those within a result. Keep the filter on the same side as ${namesOf(...producersOf(walker.origin, cut))}.`,
    );
  // One record and one list: each value with each is then the same as row by row.
  const isOneList =
    paired.length === all.length &&
    !bundle.some(({ form }) => form === "column") &&
    all.filter((origin) => shapeOf(origin)).length <= 1 &&
    hasOneRecord(all[0] as Datapath, cut);
  if (filtered.length > 0 ? all.length > 1 : paired.length > 1 && !isOneList)
    return routeRecords(bundle, all, cut, ports);
  return bundle.map((crossing) => {
    const { origin, reader, reference } = crossing;
    const isLonger = (other: Datapath) => !shapeOf(origin).startsWith(shapeOf(other));
    const beside = isOneList ? [] : all.filter(isLonger);
    const port = ports.add({ kind: "rows", from: new Map([["", origin]]), beside, scope: scopeOf(reader, origin) });
    return {
      ...crossing,
      port,
      to: ports.datapathOf(port, "", crossing.filter ? reference.datapath.filter : undefined),
    };
  });
}

/** Whether a read would show which items a filter kept of a list that it tested. */
function walksLists({ path }: Datapath, tested: Datapath[]): boolean {
  return tested.some((other) => {
    const list = other.path.slice(0, other.path.indexOf(".*", 1));
    return listsOf(other) !== "" && (path.startsWith(list) || list.startsWith(path));
  });
}

function hasOneRecord({ kind, block = "" }: Datapath, { graph, timing }: Cut): boolean {
  const producer = graph.named(block);
  if (!producer || kind === "playbook_input" || kind === "playbook_output") return kind === "finding";
  const hasAssets = isAction(producer) && producer.data.connectorConfigs?.length !== 1;
  const fansOut = timing.fanOutOf(producer).some((line) => line.startsWith("for"));
  return kind !== "artifact" && !hasAssets && !fansOut && !hasCode(producer) && !timing.repeaterOf(producer);
}

export function scopeOf({ data }: Block, { kind }: Datapath): Load["scope"] {
  return kind === "artifact" && data.advanced?.scope === "all" ? "all" : undefined;
}

/** Real playbooks read the fields of an output. None is known to read those of an input. */
function routeRecords(bundle: Crossing[], all: Datapath[], cut: Cut, ports: Ports): Routed[] {
  const { origin: first, reader } = bundle[0] as Crossing;
  const producers = producersOf(first, cut);
  const split = (origin: Datapath) => {
    const steps = stepsOf(origin);
    const star = steps.indexOf("*", origin.kind === "artifact" ? 1 : 0);
    const field = { ...origin, path: (star < 0 ? steps : steps.slice(0, star)).join(".") };
    return { field, rest: star < 0 ? "" : `.${steps.slice(star).join(".")}` };
  };
  const fields = [...new Map(all.map((origin) => [split(origin).field.path, split(origin).field])).values()];
  const isUneven = new Set(fields.map((field) => `${shapeOf(field)} ${rowSourceOf(field)}`)).size > 1;
  if (ports.direction === "input" || isUneven) {
    const readers = namesOf(...bundle.map((one) => one.reader));
    throw new CutRefused(
      "rows",
      `The values of ${all.map(printDatapath).join(" and ")} belong together row by row in ${readers}, and as separate ${ports.direction}s they would not. Keep ${readers} on the same side as ${namesOf(...producers) || "Start"}.`,
    );
  }
  const from = new Map<string, Datapath>();
  for (const field of fields)
    from.set(
      uniqueName(wordFor(field) || "value", (key) => from.has(key)),
      field,
    );
  const owner = identifier(first.filter?.block ?? first.block ?? "");
  const port = ports.add({ kind: "records", from, scope: scopeOf(reader, first) }, `${owner}_rows`);
  return bundle.map((crossing) => {
    const { field, rest } = split(crossing.origin);
    const [key] = [...from].find(([, { path }]) => path === field.path) ?? [];
    const filter = crossing.filter ? crossing.reference.datapath.filter : undefined;
    return { ...crossing, port, to: ports.datapathOf(port, `.${key}${rest}`, filter) };
  });
}
