import type { Library } from "../analysis/callees.ts";
import { Flow } from "../analysis/flow.ts";
import { type Compiled, compile } from "../compile/compile.ts";
import { type Drift, findDrift } from "../compile/drift.ts";
import { type Datapath, parseDatapath } from "../playbook/datapath.ts";
import { Graph } from "../playbook/graph.ts";
import { type Slot, slotsOf } from "../playbook/references.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { type Code, graphCode } from "./code.ts";
import type { Files, Report } from "./rule.ts";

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
  library: Library;
}

export function subjectOf(files: Files, playbook: Playbook, library: Library): Subject {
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
  const flow = new Flow(graph, compiled.state.dialect, code);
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

/** A report on a field. A block whose function was taken over may no longer use what its fields say. */
export function about(
  { block, path, value }: Field,
  message: string,
  { uncertain, replacement }: { uncertain?: boolean; replacement?: string } = {},
): Report {
  const isUnused = !!block.customCode && !block.customCode.includes(value);
  return {
    message,
    block,
    at: { jsonPath: path },
    uncertain: uncertain || isUnused,
    fix: replacement === undefined || block.customCode ? undefined : { set: path, to: replacement },
  };
}
