// The inputs or the outputs of the child: what each carries, and the datapath by which the other side reads it.
import { quote } from "../../compile/python-text.ts";
import { rowSourceOf } from "../../compile/variables.ts";
import { identifier } from "../../playbook/blocks.ts";
import { typesOfCefField } from "../../playbook/cef.ts";
import { type Datapath, firstKey, printDatapath, stepsOf } from "../../playbook/datapath.ts";
import type { Playbook } from "../../playbook/schema.ts";
import { type Direction, shapeOf } from "./crossings.ts";

export interface Load {
  /**
   * `rows` is a list with an element for each row, and `text` the one text of a format. `records` has a dictionary for each
   * row. A `value` must arrive whole, so it is sent as a list of one, and a code block takes it out again.
   */
  kind: "rows" | "text" | "records" | "value";
  /** For `records`, by key. The others have one. */
  from: Map<string, Datapath>;
  /** Collected in the same call, since their lists decide how many rows there are. */
  beside?: Datapath[];
  scope?: string;
}

export type Port = Load & { name: string; first: Datapath };

/** Words that say nothing without the name of their block. */
const VAGUE = /^(|data|id|item|message|name|output|result|status|success|summary|value)$/;

export function uniqueName(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let number = 2; isTaken(name); number += 1) name = `${wanted}_${number}`;
  return name;
}

/** The last key of a datapath, as a Python name. */
export function wordFor(datapath: Datapath): string {
  const answer = /^summary\.responses\.(\d+)$/.exec(datapath.path)?.[1];
  if (answer !== undefined) return answer === "0" ? "answer" : `answer_${Number(answer) + 1}`;
  const keys = stepsOf(datapath).flatMap((step) => (typeof step === "string" && step !== "*" ? step : []));
  const [last = "", above = "data"] = keys.toReversed();
  const key = VAGUE.test(last) && !/^(cef|data|parameter|summary)$/.test(above) ? `${above}_${last}` : last;
  const word = identifier(key.replace(/(?<=[a-z])(?=[A-Z])/g, "_")).replace(/_+/g, "_");
  return word.replace(/^_|_$/g, "").replace(/^\d/, "field_$&");
}

export class Ports {
  private readonly byLoad = new Map<string, Port>();

  /** `call` and `unpacker` name the block that calls the child, and the code block that takes values out. */
  constructor(
    readonly direction: Direction,
    private readonly call: string,
    readonly unpacker: string,
  ) {}

  get all(): Port[] {
    return [...this.byLoad.values()];
  }

  get values(): Port[] {
    return this.all.filter(({ kind }) => kind === "value");
  }

  /** The same load always gives the same port. */
  add(load: Load, wanted?: string): Port {
    const key = JSON.stringify([load.kind, load.scope, collected(load)]);
    const first = [...load.from.values()][0] as Datapath;
    const isTaken = (name: string) => this.all.some((port) => port.name === name);
    const word = wordFor(first);
    const owner = identifier(first.block ?? first.filter?.block ?? (first.kind === "finding" ? "finding" : ""));
    const plain = VAGUE.test(word) || isTaken(word) ? [owner, word].filter(Boolean).join("_") : word;
    const port = this.byLoad.get(key) ?? { ...load, first, name: uniqueName(wanted ?? (plain || "value"), isTaken) };
    this.byLoad.set(key, port);
    return port;
  }

  /** Where the port arrives, or `rest` within it. */
  datapathOf({ name }: Port, rest = "", filter?: Datapath["filter"]): string {
    const source =
      this.direction === "input"
        ? { kind: "playbook_input" as const }
        : { kind: "playbook_output" as const, block: this.call };
    return printDatapath({ ...source, filter, path: name + rest });
  }

  unpacked({ name }: Port): string {
    return printDatapath({ kind: "code_output", block: this.unpacker, path: name });
  }

  /** The datapaths that the canvas shows for each port, and the custom code for what a datapath alone cannot send. */
  sending(): { datapaths: Map<Port, string[]>; code?: string } {
    const dictionary = this.direction === "input" ? "inputs" : "output";
    const datapaths = new Map<Port, string[]>();
    const lines: string[] = [];
    // The editor collects the datapaths of one source together, and a longer list would repeat the rows of a shorter.
    const shapes = new Map<string, string>();
    for (const port of this.all) {
      const { kind, first, from, beside = [], scope } = port;
      const entry = `${dictionary}[${quote(port.name)}]`;
      const shape = shapes.get(rowSourceOf(first)) ?? shapeOf(first);
      const isDrawn = kind !== "records" && beside.length === 0 && !scope && shape === shapeOf(first);
      datapaths.set(port, isDrawn ? [printDatapath(first)] : []);
      if (isDrawn) shapes.set(rowSourceOf(first), shape);
      if (kind === "value") lines.push("# A list of one keeps the value whole.", `${entry} = [${entry}]`);
      if (isDrawn) continue;
      const cells = [...from.keys()].map((key, at) => `${quote(key)}: row[${at}]`);
      lines.push(
        kind === "records" ? "# Each row's fields stay together." : "# Collected apart, so that it keeps its own rows.",
        `rows = phantom.collect2(container=container, datapath=[${collected(port).map(quote).join(", ")}]${scope ? `, scope=${quote(scope)}` : ""})`,
        `${entry} = [${kind === "records" ? `{${cells.join(", ")}}` : "row[0]"} for row in rows]`,
      );
    }
    return { datapaths, code: lines.length > 0 ? lines.join("\n") : undefined };
  }
}

function collected({ from, beside = [] }: Load): string[] {
  return [...from.values(), ...beside].map(printDatapath);
}

/** What the parent says of its own input holds for the child's too. */
export function describePort(
  { first, from, kind }: Port,
  parent: Playbook,
): { description: string; contains: string[] } {
  const isInput = first.kind === "playbook_input" && !first.block && kind === "rows";
  const own = parent.coa.input_spec?.find(({ name }) => isInput && identifier(name) === firstKey(first.path));
  const field = kind === "rows" && first.kind === "artifact" && /\.cef\.(\w+)$/.exec(first.path)?.[1];
  return {
    description: own?.description || `From ${[...from.values()].map(printDatapath).join(", ")}`,
    contains: field ? typesOfCefField(field) : (own?.contains ?? []).flatMap((type) => type ?? []),
  };
}
