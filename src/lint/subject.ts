import type { Repositories } from "../analysis/callees.ts";
import { type Code, graphCode } from "../analysis/code.ts";
import { Flow } from "../analysis/flow.ts";
import { type Compiled, compile } from "../compile/compile.ts";
import { type Drift, findDrift } from "../compile/drift.ts";
import type { JsonObject } from "../platform/json.ts";
import { type Datapath, parseDatapath } from "../playbook/datapath.ts";
import { Graph } from "../playbook/graph.ts";
import { type Slot, slotsOf } from "../playbook/references.ts";
import type { Block, Playbook } from "../playbook/schema.ts";

/** The files of one playbook or custom function. Either half may be missing. */
export interface Files {
  /** Tells the two kinds of `document` apart. */
  kind?: "playbook" | "python-only" | "classic" | "function";
  name: string;
  jsonPath: string;
  pythonPath: string;
  json?: string;
  python?: string;
  playbook?: Playbook;
  /** The `.json` of a custom function or classic playbook. */
  document?: JsonObject;
  /** The graph came by itself, as on standard input, so no `.py` is expected. */
  graphOnly?: boolean;
}

/** A slot with the block that holds it. Without a datapath it holds a literal. */
export type Field = Slot & { block: Block; datapath: Datapath | undefined };
export type Read = Field & { datapath: Datapath };

/** What rules look at. It is worked out once, for all of them. */
export interface Subject extends Files {
  playbook: Playbook;
  graph: Graph;
  compiled: Compiled;
  /** Absent when there is no Python. */
  drift?: Drift;
  flow: Flow;
  fields: Field[];
  reads: Read[];
  /** The Python that people wrote into the graph. */
  code: Code;
  library: Repositories;
}

export function subjectOf(files: Files, playbook: Playbook, library: Repositories): Subject {
  const drift = files.python === undefined ? undefined : findDrift(playbook, files.python);
  const compiled = drift?.compiled ?? compile(playbook);
  const graph = new Graph(playbook);
  const code = graphCode(compiled);
  const fields: Field[] = [];
  for (const block of graph.blocks) {
    for (const { path, value, use, field } of slotsOf(playbook, block))
      fields.push({ path, value, use, field, block, datapath: parseDatapath(value) });
  }
  const reads = fields.filter((field): field is Read => field.datapath !== undefined);
  const flow = new Flow(graph, compiled.state.dialect);
  const { name, jsonPath, pythonPath, json, python, graphOnly } = files;
  return {
    name,
    jsonPath,
    pythonPath,
    json,
    python,
    graphOnly,
    playbook,
    graph,
    drift,
    compiled,
    flow,
    fields,
    reads,
    code,
    library,
  };
}
