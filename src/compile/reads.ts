// Turns a block's datapaths into the lines that fetch them and the expressions that stand for them.

import { identifier } from "../playbook/blocks.ts";
import type { Scalar } from "../playbook/checks.ts";
import { artifactSelector, type Datapath, parseDatapath } from "../playbook/datapath.ts";
import { outputVariable } from "../playbook/generated-names.ts";
import type { BlockContext } from "./context.ts";
import { call, literal, type Paragraph, quote } from "./python-text.ts";
import { loadResult } from "./run-data.ts";
import { columnName, type Rows, rowNames, rowSourceOf } from "./variables.ts";

/** One `collect2` call: the datapaths of one source, which come back as aligned rows. */
export interface Collection extends Rows {
  first: Datapath;
  ordinal: number;
  /** Higher for a source that the block reads later. */
  lastRead: number;
  datapaths: string[];
  /** The lines that cut out whole columns, by index; indexes that nobody cuts are holes. */
  columns: string[];
}

/** The editor takes `x_container:formatted_data` for a field of the container, and so reads None. */
export function isMistakenForContainer({ kind, block }: Datapath): boolean {
  return kind === "formatted_data" && block !== undefined && block.endsWith("container");
}

export class Reads {
  // Keyed by datapath: the editor repeats a line when two datapaths lead to it.
  private readonly containerLines = new Map<string, string>();
  private readonly formatLines = new Map<string, string>();
  private readonly codeLines = new Map<string, string>();
  private readonly collectionsBySource = new Map<string, Collection>();
  private readonly sourcesOfKind = new Map<string, number>();
  private readonly loopsByList = new Map<string, Rows>();
  private readCount = 0;

  constructor(private readonly context: BlockContext) {}

  get collections(): Collection[] {
    return [...this.collectionsBySource.values()];
  }

  /** The lists that `cell` expects to be looped over, outermost first. */
  get loops(): Rows[] {
    return [...this.loopsByList.values()];
  }

  /** The datapath in a value, unless the editor writes that value as a literal. */
  datapathIn(value: Scalar): Datapath | undefined {
    const datapath = parseDatapath(value);
    const { enterpriseSecurity, artifactLabels } = this.context.dialect;
    const isText =
      datapath?.kind === "custom_list" ||
      (datapath?.kind === "container" && enterpriseSecurity) ||
      (datapath?.kind === "artifact" && !artifactLabels && artifactSelector(datapath) !== "*");
    return isText ? undefined : datapath;
  }

  /** The expression for a value inside the loop over its source's rows. */
  cell(value: Scalar): string {
    const datapath = this.datapathIn(value);
    if (!datapath) return literal(value, this.context.dialect);
    if (datapath.kind === "playbook") return this.column(value);
    const single = this.single(datapath);
    if (single?.endsWith("__as_list") && this.context.dialect.formatListsFanOut) {
      return this.loopOver({ rows: single, row: single.replace(/as_list$/, "item") });
    }
    if (single) return single;
    const { collection, index } = this.collect(datapath);
    return `${this.loopOver(collection)}[${index}]`;
  }

  /** The expression for all of a value's rows at once. */
  column(value: Scalar): string {
    const datapath = this.datapathIn(value);
    if (!datapath) return literal(value, this.context.dialect);
    const single = this.single(datapath);
    if (single) return single;
    const { collection, index } = this.collect(datapath);
    const name = columnName(datapath, collection, index, this.context.dialect);
    const { rows, columns } = collection;
    columns[index] =
      `${name} = ${datapath.kind === "playbook" ? `${rows}[0][${index}]` : `[item[${index}] for item in ${rows}]`}`;
    return name;
  }

  /** The lines that fetch the data, then those that cut columns from it. */
  paragraphs(): Paragraph[] {
    const fetches = [...this.containerLines.values()];
    const cuts: string[] = [];
    for (const collection of this.collectionsBySource.values()) {
      fetches.push(this.collectLine(collection));
      for (const line of collection.columns) if (line) cuts.push(line);
    }
    for (const line of this.formatLines.values()) fetches.push(line);
    for (const line of this.codeLines.values()) fetches.push(line);
    return [fetches, cuts];
  }

  private loopOver(list: Rows): string {
    this.loopsByList.set(list.rows, list);
    return list.row;
  }

  /** Declares the variable of a datapath that gives one value and no rows. */
  private single(datapath: Datapath): string | undefined {
    const { text, kind, block = "", path } = datapath;
    const declare = (lines: Map<string, string>, name: string, expression: string) => {
      lines.set(text, `${name} = ${expression}`);
      return name;
    };
    if (kind === "container" || isMistakenForContainer(datapath)) {
      const field = kind === "container" ? path : text.slice(text.indexOf(":") + 1);
      return declare(this.containerLines, `${identifier(field)}_value`, containerField(field));
    }
    switch (kind) {
      case "formatted_data": {
        const key = identifier(block) + (path.startsWith("*") ? "__as_list" : "");
        return declare(this.formatLines, key, `phantom.get_format_data(name=${quote(key)})`);
      }
      case "code_output":
        return declare(
          this.codeLines,
          identifier(outputVariable(block, path)),
          loadResult(`${block}:${path}`, this.context.dialect),
        );
      case "keyword_argument":
        return identifier(path);
      default:
        return undefined;
    }
  }

  private collect(datapath: Datapath): { collection: Collection; index: number } {
    const { kind, block, filter, text } = datapath;
    const source = rowSourceOf(datapath);
    let collection = this.collectionsBySource.get(source);
    if (!collection) {
      const family = `${kind}:${!block}:${!filter}`;
      const ordinal = this.sourcesOfKind.get(family) ?? 0;
      this.sourcesOfKind.set(family, ordinal + 1);
      const { rows, row } = rowNames(datapath, ordinal, this.context.dialect);
      collection = { rows, row, first: datapath, ordinal, lastRead: 0, datapaths: [], columns: [] };
      this.collectionsBySource.set(source, collection);
    }
    this.readCount += 1;
    collection.lastRead = this.readCount;
    const known = collection.datapaths.indexOf(text);
    return { collection, index: known >= 0 ? known : collection.datapaths.push(text) - 1 };
  }

  private collectLine({ rows, first, datapaths }: Collection): string {
    const fromResults = first.kind === "action_result" && !first.filter && this.context.block.type !== "end";
    const collect = call(
      "phantom.collect2",
      "container=container",
      `datapath=[${datapaths.map(quote).join(",")}]`,
      fromResults && "action_results=results",
      this.context.scope,
    );
    return `${rows} = ${collect}`;
  }
}

function containerField(path: string): string {
  const keys = /^(data|custom_fields)\./.test(path) ? path.split(".") : [identifier(path)];
  return `container${keys.map((key, at) => `.get(${quote(key)}, ${at < keys.length - 1 ? "{}" : "None"})`).join("")}`;
}
