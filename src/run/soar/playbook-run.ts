// One run of one playbook, or of a custom function by itself: what its blocks have produced, and which block is running.
import type { JsonObject } from "../../platform/json.ts";
import type { BlockFunction, Code } from "../program.ts";
import type { Event, Exception, Place, Stall, Status, Step, Unmocked } from "../result.ts";
import { decidesFlow, GUESSES, type GuessId } from "./guesses.ts";
import type { Entry, RunHistory } from "./history.ts";
import type { Instance } from "./instance.ts";
import { addOnce } from "./journal.ts";
import type { Row } from "./records.ts";
import { withDatabaseTimes } from "./time.ts";

/** An action, prompt, function or child that a block started. */
export interface Launch {
  kind: "action" | "function" | "playbook";
  id: number;
  name: string;
  /** The action's name, or the callee's. */
  what: string;
  status: Status | "pending";
  message: string;
  /** As the callback gets them. */
  results: JsonObject[];
  inputs?: JsonObject;
  outputs?: JsonObject;
}

/** What a filter kept: the records of each source, and what it returned. */
export interface Matches {
  bySource: Map<string, unknown[]>;
  artifacts: number[];
  results: unknown[];
}

/** What Python is to do next. `program` is replaced by a number on its way there. */
export type Instruction = { program: Code } & (
  | { do: "start"; run: number; container: JsonObject; functions: string[] }
  | { do: "callback"; run: number; callback: unknown; positional: unknown[]; optional: JsonObject }
  | { do: "finish"; run: number; container: JsonObject; summary: string }
  | { do: "function"; name: string; arguments: JsonObject }
);

export type Outcome = { returned?: unknown; exception?: Exception };

export interface Turn {
  instruction: Instruction;
  run: PlaybookRun;
  /** The block that it counts as, until Python enters another. */
  block: string;
  done(outcome: Outcome): void;
}

export interface Start {
  containerId: number;
  inputs: JsonObject;
  parent?: PlaybookRun;
  repository?: string;
  handle?: unknown;
  scope?: string;
}

export class PlaybookRun {
  readonly id: number;
  readonly depth: number;
  readonly runData = new Map<string, unknown>();
  readonly formats = new Map<string, unknown>();
  readonly matches = new Map<string, Matches>();
  readonly launches: Launch[] = [];
  readonly entries: Entry[] = [];
  private readonly children: [block: string, run: PlaybookRun][] = [];
  /** The joins that have been reached and have not opened since, with what they last waited for. */
  readonly closedJoins = new Map<string, string[]>();
  /** How many conditions each block has tested since it was last entered. */
  readonly conditionsTested = new Map<string, number>();
  outputs: unknown = {};
  /** The first reason why the run fails. */
  failure?: string;
  /** Calls and turns that must end before `on_finish`. */
  pending = 0;
  onIdle?: () => void;
  actionsLeft = 50;
  isDiscontinued = false;
  /** The Python function of a block that is running, and its block. */
  function?: BlockFunction;
  block = "";
  isInCustomFunction = false;
  /** Set while a condition is tested, when guesses about data decide a branch. */
  isDeciding = false;

  constructor(
    readonly instance: Instance,
    readonly code: Code,
    readonly start: Start,
    /** The turns that Python has yet to take, shared by all the runs of a scenario. */
    readonly turns: Turn[],
  ) {
    this.id = instance.nextId("playbook_run");
    this.depth = start.parent ? start.parent.depth + 1 : 0;
    start.parent?.children.push([start.parent.block, this]);
  }

  get history(): RunHistory {
    const { code, start, outputs, failure, entries } = this;
    const children = this.children.map(([name, child]) => ({ ...child.history, name }));
    const saved = Object.fromEntries(this.runData);
    return {
      file: code.file,
      container: start.containerId,
      inputs: start.inputs,
      outputs,
      failure,
      entries,
      saved,
      children,
    };
  }

  get place(): Place {
    return { playbook: this.code.name, block: this.block };
  }

  get container(): Row {
    return this.instance.records.containers.get(this.start.containerId) as Row;
  }

  /** What a playbook's functions are given as `container`. */
  get containerArgument(): JsonObject {
    return withDatabaseTimes(this.container);
  }

  get status(): Status {
    return this.failure === undefined ? "success" : "failed";
  }

  fail(reason: string): void {
    this.failure ??= reason;
  }

  openStep(kind: Step["kind"]): void {
    const { journal, queue, started } = this.instance;
    const type = Object.hasOwn(this.code.functions, this.block) ? this.code.functions[this.block]?.type : undefined;
    const at = (queue.now - started) / 1000;
    journal.open({ playbook: this.code.name, block: this.block, kind, type, depth: this.depth, at, events: [] }, this);
  }

  note(event: Event): void {
    const { journal } = this.instance;
    if (journal.author !== this || journal.trace.at(-1)?.block !== this.block) this.openStep("resume");
    journal.add(event);
  }

  changed(text: string): void {
    this.note({ event: "change", text });
  }

  log(level: "debug" | "error", text: string): void {
    this.instance.journal.addLog(level === "error" ? `error: ${text}` : text);
    this.entries.push({ kind: "log", level, text });
    // The trace has a step for each block, and needs no line that says the same.
    if (!/^\w+\(\) called$/.test(text)) this.note({ event: "log", level, text });
  }

  stall(kind: Stall["kind"], message: string): void {
    addOnce(this.instance.journal.stalled, { ...this.place, kind, message });
  }

  madeUp(kind: Unmocked["kind"], name: string, message: string): void {
    addOnce(this.instance.journal.unmocked, { ...this.place, kind, name, message });
  }

  assume(id: GuessId): void {
    if (this.isDeciding || decidesFlow(id))
      addOnce(this.instance.journal.assumed, { ...this.place, id, message: GUESSES[id] });
  }

  /** Keeps the run from finishing until the returned function is called. */
  hold(): () => void {
    this.pending += 1;
    return () => {
      this.pending -= 1;
      if (this.pending === 0) this.onIdle?.();
    };
  }

  /** Does work for the current block once its time has come. */
  later(delay: number, work: () => void): void {
    const { block } = this;
    const release = this.hold();
    this.instance.queue.add(block, delay, () => {
      this.block = block;
      if (!this.isDiscontinued) work();
      release();
    });
  }

  /** Has Python take a turn. Without `done`, an exception fails the run. */
  python(instruction: Instruction, done?: (outcome: Outcome) => void): void {
    const { block } = this;
    const release = this.hold();
    const finish = (outcome: Outcome) => {
      this.block = block;
      if (done) done(outcome);
      else if (outcome.exception) this.abort(outcome.exception);
      release();
    };
    this.turns.push({ instruction, run: this, block, done: finish });
  }

  private abort({ type, block }: Exception): void {
    this.fail(`${block ?? this.code.name} raised ${type}.`);
    if (this.pending > 1) this.assume("after-exception");
  }
}
