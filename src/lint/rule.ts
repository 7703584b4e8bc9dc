import type { Compiled } from "../compile/compile.ts";
import type { Drift } from "../compile/drift.ts";
import type { Graph } from "../playbook/graph.ts";
import type { JsonPath } from "../playbook/json.ts";
import type { Block, Playbook } from "../playbook/schema.ts";

/** The files of one playbook. Either half may be missing. */
export interface Files {
  name: string;
  jsonPath: string;
  pythonPath: string;
  json?: string;
  python?: string;
  playbook?: Playbook;
  /** The graph came by itself, as on standard input, so no `.py` is expected. */
  graphOnly?: boolean;
}

/** What rules look at. It is worked out once, for all of them. */
export interface Subject extends Files {
  playbook: Playbook;
  graph: Graph;
  compiled: Compiled;
  /** Absent when there is no Python. */
  drift?: Drift;
}

export interface Report {
  /** Says what is wrong, quoting the values, and how to fix it. */
  message: string;
  block?: Block;
  /** A line of the `.py`, or a place in the JSON. By default, the block's place in the JSON. */
  at?: { pythonLine: number } | { jsonPath: JsonPath };
  /** It rests on something that we could not confirm, so it is at most a warning. */
  uncertain?: boolean;
}

export interface Rule {
  /** Also the name of its source file and of its fixtures. */
  name: string;
  summary: string;
  /** What goes wrong in a run if the finding is ignored. */
  why: string;
  /** Runs when there is a graph. */
  check?(subject: Subject): Iterable<Report>;
  /** Runs on whatever files there are. */
  checkFiles?(files: Files): Iterable<Report>;
}

export type Severity = "error" | "warning" | "notice";

export type RuleSet = readonly (readonly [Rule, Severity])[];

export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  file: string;
  line: number;
  block: string | null;
}
