// What happened in a run, written down as it happens.
import { mebibytes } from "../../platform/limits.ts";
import { RUN_LIMITS } from "../limits.ts";
import type { Code } from "../program.ts";
import type { Coverage, Event, Exception, Reading, RunResult, Step } from "../result.ts";
import { CannotRun } from "./stops.ts";
import { nothingUnlisted } from "./unlisted.ts";

const VALUES_SHOWN = 20;

export class Journal {
  readonly blocks: RunResult["blocks"] = [];
  readonly actions: RunResult["actions"] = [];
  readonly prompts: RunResult["prompts"] = [];
  readonly requests: RunResult["requests"] = [];
  readonly log: RunResult["log"] = [];
  readonly stalled: RunResult["stalled"] = [];
  readonly unmocked: RunResult["unmocked"] = [];
  readonly assumed: RunResult["assumed"] = [];
  readonly trace: Step[] = [];
  readonly coverage = new Map<Code, Coverage>();
  readonly unlisted = nothingUnlisted();
  givesUnlisted = false;
  exception: Exception | null = null;
  /** Whose step is the last of the trace. */
  author?: object;
  mostEvents: number = RUN_LIMITS.events;
  private events = 0;
  private logBytes = 0;

  open(step: Step, author: object): void {
    this.count();
    this.trace.push(step);
    this.author = author;
  }

  add(event: Event): void {
    this.count();
    this.trace.at(-1)?.events.push(event);
  }

  addLog(text: string): void {
    this.logBytes += text.length + 1;
    if (this.logBytes > RUN_LIMITS.logBytes)
      throw new CannotRun(`The run passed the output limit: it logged more than ${mebibytes(RUN_LIMITS.logBytes)}.`);
    this.log.push(text);
  }

  coverageOf(code: Code): Coverage {
    const coverage = this.coverage.get(code) ?? { file: code.file, blocks: [], branches: [] };
    this.coverage.set(code, coverage);
    return coverage;
  }

  private count(): void {
    this.events += 1;
    if (this.events > this.mostEvents)
      throw new CannotRun(`The run passed the output limit of ${this.mostEvents} steps. Does it loop for ever?`);
  }
}

export function readingOf(datapath: string, values: unknown[]): Reading {
  return { datapath, values: values.slice(0, VALUES_SHOWN), count: values.length };
}

export function addOnce<Item extends object>(list: Item[], item: Item): void {
  const keys = Object.keys(item) as (keyof Item)[];
  if (!list.some((other) => keys.every((key) => other[key] === item[key]))) list.push(item);
}
