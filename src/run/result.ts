// What a run gives back. It is all plain data.
import type { Mistake } from "../author/mistakes.ts";
import type { JsonObject } from "../platform/json.ts";
import type { GuessId } from "./soar/guesses.ts";
import type { History } from "./soar/history.ts";
import type { Unlisted } from "./soar/unlisted.ts";

export type Status = "success" | "failed";

export interface RunResult {
  /** As SOAR would mark the run, or `error` if it could not be run to its end here. */
  status: Status | "error";
  /** Why it failed, or could not be run. */
  message?: string;
  /** With `error`, when the scenario is at fault. Paths start at the scenario. */
  mistakes?: Mistake[];
  /** The blocks of this playbook that were entered, in order, `on_start` and `on_finish` included. */
  blocks: string[];
  /** Those of children too. */
  actions: ActionCall[];
  outputs: unknown;
  exception: Exception | null;
  container: JsonObject;
  artifacts: JsonObject[];
  notes: JsonObject[];
  comments: string[];
  pins: JsonObject[];
  lists: Record<string, unknown[][]>;
  tasks: JsonObject[];
  vault: JsonObject[];
  /** The containers that the run made. */
  created: JsonObject[];
  prompts: Prompt[];
  requests: Request[];
  log: string[];
  stalled: Stall[];
  unmocked: Unmocked[];
  assumed: Assumption[];
  /** The keys of `mocks` that answered nothing. */
  unused_mocks: string[];
  /** Whether several results were ever due at once. If not, no `order` can change the run. */
  parallel: boolean;
  trace: Step[];
  /** One entry for each file that ran, this one first. */
  coverage: Coverage[];
  /** With the option `history`, unless the run ended its process. */
  history?: History;
  /** With the option `unlisted`, and for a trial. */
  unlisted?: Unlisted;
}

export interface Place {
  /** The name of the playbook, which may be a child, or of a function that is run by itself. */
  playbook: string;
  block: string;
}

export interface ActionCall extends Place {
  action: string;
  assets: string[];
  parameters: JsonObject[];
  /** Who must approve it. */
  reviewer?: string;
  /** The seconds that it waits before it starts. */
  delay?: number;
  /** The app, type or tags by which SOAR chooses assets, if the call names none. */
  chosen_by?: JsonObject;
  /** `pending` only if the run ended first. */
  status: Status | "pending";
}

export interface Exception {
  type: string;
  message: string;
  /** For a custom function's exception, the block that called it. Null outside every block. */
  block: string | null;
  /** The innermost line of `file`, and its text. */
  line: number | null;
  file: string;
  source: string;
}

export interface Prompt extends Place {
  /** A user or a role. Null for an external prompt. */
  to: string | null;
  message: string;
  questions: JsonObject[];
  /** The time to answer. */
  minutes: number;
  status: "pending" | "answered" | "expired";
  answers: string[];
}

export interface Request extends Place {
  method: string;
  url: string;
  json: unknown;
  /** A body that is not JSON. */
  body?: string;
  /** Null if nothing answered. */
  status: number | null;
}

export interface Stall extends Place {
  kind: "join" | "no-parameters" | "no-recipient" | "action-limit";
  message: string;
}

export interface Unmocked extends Place {
  kind: "action" | "prompt" | "playbook" | "function" | "request";
  name: string;
  message: string;
}

export interface Assumption extends Place {
  id: GuessId;
  message: string;
}

export interface Coverage {
  file: string;
  blocks: string[];
  /** The branches of filters and decisions that were taken, counted from 1, `else` included. */
  branches: { block: string; branch: number }[];
  /** With the option `lines`: the lines that ran, and all that hold code. */
  lines?: { ran: number[]; all: number[] };
}

/** A stretch of a run that belongs to one block. */
export interface Step extends Place {
  /** `enter` starts a block, `arrive` brings the result of its call, and `resume` goes on with it after another. */
  kind: "enter" | "arrive" | "resume";
  type?: string;
  /** 0 for the playbook that was run, 1 for its children, and so on. */
  depth: number;
  /** Simulated seconds since the start. */
  at: number;
  events: Event[];
}

/** What a datapath gave: its first values, and how many there were. */
export interface Reading {
  datapath: string;
  values: unknown[];
  count: number;
}

export type Operand = Reading | { literal: unknown };

export interface Compared {
  left: Operand;
  operator: string;
  right?: Operand;
  /** For at least one row. */
  holds: boolean;
}

export interface Tested {
  kind: "filter" | "decision" | "loop";
  branch: number;
  logic: "and" | "or";
  comparisons: Compared[];
  holds: boolean;
  /** For a filter: how many records it kept, of how many. */
  kept?: [number, number];
}

/** Where an answer came from. `supplied` is the option `answer`. */
export type Origin = "mock" | "supplied" | "real" | "made-up";

export type Event =
  | ({ event: "read" } & Reading)
  | ({ event: "condition" } & Tested)
  | { event: "else"; branch: number }
  | { event: "format"; text: string }
  | { event: "save"; key: string; value: unknown }
  | { event: "action"; action: string; name: string; assets: string[]; parameters: JsonObject[] }
  | { event: "call"; kind: "playbook" | "function"; name: string; inputs: JsonObject[]; waits: boolean }
  | { event: "prompt"; to: string | null; message: string }
  | { event: "result"; status: Status; origin: Origin; message: string; value?: unknown }
  | { event: "join"; waitingFor: string[] }
  // Not `pass`, whose value redaction takes for a password.
  | { event: "loop"; round: number; ended?: "count" | "condition" | "time" }
  | { event: "change"; text: string }
  | { event: "request"; method: string; url: string; status: number | null; origin: Origin }
  | { event: "log"; level: "debug" | "error"; text: string }
  | { event: "warning"; text: string }
  | ({ event: "exception"; span?: Span } & Exception);

/** Where the expression that raised starts and ends. Columns count the bytes of UTF-8 before them. */
export type Span = [line: number, column: number, lastLine: number, lastColumn: number];

/** The result of a run that never started, or left nothing behind. */
export function notRun(message: string): RunResult {
  const lists = { blocks: [], actions: [], artifacts: [], notes: [], comments: [], pins: [], tasks: [], vault: [] };
  const records = { created: [], prompts: [], requests: [], log: [], stalled: [], unmocked: [], assumed: [] };
  const rest = { outputs: null, exception: null, container: {}, lists: {}, unused_mocks: [], parallel: false };
  return { status: "error", message, ...lists, ...records, ...rest, trace: [], coverage: [] };
}
