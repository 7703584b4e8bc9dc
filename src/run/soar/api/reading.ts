// Reading by datapath: `collect2` and its elders, and templates.

import type { JsonObject } from "../../../platform/json.ts";
import { typesOfCefField } from "../../../playbook/cef.ts";
import { addressOf } from "../addresses.ts";
import { parseRunDatapath, type RunDatapath } from "../classic-datapath.ts";
import { readingOf } from "../journal.ts";
import type { PlaybookRun } from "../playbook-run.ts";
import { walk, zip } from "../rows.ts";
import { inView, recordsKey, recordsOf, stepsIn, type View, valuesOf } from "../sources.ts";
import { PythonError } from "../stops.ts";
import { dictOf, distinct, isNone, listOf, str, textOf } from "../values.ts";
import { type Api, takes } from "./call.ts";

function collect(run: PlaybookRun, written: unknown, view: View): unknown[][] {
  const texts = listOf(written);
  const datapaths = texts.map(parseRunDatapath);
  const bySource = new Map<string, RunDatapath[]>();
  for (const [at, datapath] of datapaths.entries()) {
    if (datapath?.kind === "code_output")
      throw new PythonError("RuntimeError", `collect2 cannot read a code block's output: ${datapath.text}`);
    if (datapath) bySource.set(recordsKey(datapath), [...(bySource.get(recordsKey(datapath)) ?? []), datapath]);
    else run.note({ event: "warning", text: `${JSON.stringify(texts[at])} is no datapath, so it reads nothing.` });
  }
  if (bySource.size > 1 && datapaths.some((datapath) => datapath?.kind === "playbook_input" && !datapath.block))
    throw new PythonError("TypeError", "collect2 cannot read a playbook input together with another source");
  if (bySource.size > 1) run.assume("mixed-sources");

  const columns = new Map<RunDatapath | undefined, unknown[]>();
  for (const group of bySource.values()) {
    const records = recordsOf(run, group[0] as RunDatapath, view);
    const paths = group.map((datapath) => stepsIn(datapath, records, run));
    const rows = records.flatMap((record) => walk(record, paths, (id) => run.assume(id)));
    for (const [at, datapath] of group.entries()) {
      const values = rows.map(({ cells }) => cells[at]);
      columns.set(datapath, values);
      run.note({ event: "read", ...readingOf(datapath.text, values) });
    }
  }
  return zip(datapaths.map((datapath) => columns.get(datapath) ?? []));
}

/** A piece of a template. Python fills it once for each row, and joins the values of a cell. */
interface Piece {
  template: string;
  repeats: boolean;
  rows: unknown[][][];
}

/** Guesses: format-columns, format-values. */
function piecesOf(run: PlaybookRun, args: JsonObject): Piece[] {
  if (typeof args.template !== "string") throw new PythonError("TypeError", "the template must be a string");
  const view = { container: args.container, scope: args.scope, artifactIds: args.filter_artifact_ids };
  const columns = listOf(args.parameters).map((parameter) => {
    const datapath = parseRunDatapath(parameter);
    if (!datapath) return Array.isArray(parameter) ? parameter : [parameter];
    const read = valuesOf(run, datapath, view);
    const values = datapath.kind === "code_output" ? read.flat() : read;
    run.note({ event: "read", ...readingOf(datapath.text, values) });
    return args.drop_none ? values.filter((value) => !isNone(value)) : values;
  });
  const parts = args.template.split("%%");
  // A marker with no partner is text.
  if (parts.length % 2 === 0) parts.push(parts.splice(-2).join("%%"));
  return parts.map((template, at) => {
    if (at % 2 === 0) return { template, repeats: false, rows: [columns] };
    const slots = [...template.matchAll(/\{(\d*)[}:!.[]/g)].map(([, slot]) => slot);
    const used =
      slots.length === 0 || slots.includes("")
        ? columns
        : columns.map((column, slot) => (slots.includes(String(slot)) ? column : []));
    const rows = zip(used).map((row) => row.map((cell) => [cell]));
    return { template: template.replace(/^[ \t]*\r?\n|\r?\n[ \t]*$/g, ""), repeats: true, rows };
  });
}

function valuesOfType(run: PlaybookRun, types: unknown[], view: View): unknown[] {
  const values = inView(run, view).flatMap(({ cef, cef_types }) =>
    Object.entries(dictOf(cef)).flatMap(([field, value]) => {
      const own = [...listOf(dictOf(cef_types)[field]), ...typesOfCefField(field)];
      return own.some((type) => types.includes(type)) ? listOf(value) : [];
    }),
  );
  return distinct(values);
}

const addressesIn = (field: string) =>
  takes("container scope", ({ container, scope }, run) =>
    distinct(collect(run, `artifact:*.cef.${field}`, { container, scope }).flat()).filter(addressOf),
  );

export const READING: Api = {
  collect2: takes("container action_results action_name datapath filter_artifacts tags scope limit", (args, run) =>
    collect(run, args.datapath, {
      container: args.container,
      scope: args.scope,
      limit: args.limit,
      tags: args.tags,
      results: args.action_results,
      actionName: args.action_name,
      artifactIds: args.filter_artifacts,
    }),
  ),
  // Guess: flat-collect.
  collect: takes("container datapath scope limit none_if_first filter_artifact_ids", (args, run) => {
    if (args.none_if_first && run.instance.scenario.last_artifact === undefined) return [];
    const results = Array.isArray(args.container) ? args.container : undefined;
    const rows = collect(run, args.datapath, { ...args, results, artifactIds: args.filter_artifact_ids });
    return Array.isArray(args.datapath) ? rows : rows.flat();
  }),
  collect_from_contains: takes(
    "container action_results contains tags filter_artifacts include_params scope limit",
    (args, run) => valuesOfType(run, listOf(args.contains), { ...args, artifactIds: args.filter_artifacts }),
  ),
  attacker_ips: addressesIn("sourceAddress"),
  victim_ips: addressesIn("destinationAddress"),

  // `str.format` is Python's own, so the shim fills the pieces and hands the text back.
  _pieces: takes("", (args, run) => piecesOf(run, args)),
  _formatted: takes("name text repetitions", ({ name, text, repetitions }, run) => {
    if (textOf(name) && run.isInCustomFunction)
      throw new PythonError("RuntimeError", "phantom.format cannot take a name in a custom function");
    if (textOf(name)) run.formats.set(str(name), text).set(`${str(name)}__as_list`, repetitions);
    run.note({ event: "format", text: str(text) });
  }),
  get_format_data: takes("name", ({ name }, run) => {
    if (!run.formats.has(str(name))) run.note({ event: "warning", text: `The format ${str(name)} has not run.` });
    return run.formats.get(str(name));
  }),
};
