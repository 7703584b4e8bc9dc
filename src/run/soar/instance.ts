// The simulated SOAR of one scenario, which a playbook shares with its children.
import type { JsonObject } from "../../platform/json.ts";
import type { Code } from "../program.ts";
import type { Place, Status } from "../result.ts";
import type { Answer, Scenario } from "../scenario.ts";
import { Journal } from "./journal.ts";
import { Mocks } from "./mocks.ts";
import { Queue } from "./queue.ts";
import { Records } from "./records.ts";
import { DEFAULT_NOW, timeOf } from "./time.ts";

/** One set of parameters of an action, on one asset. */
export interface ActionQuestion extends Place {
  action: string;
  asset: string;
  parameters: JsonObject;
}

/** All that the simulation needs from outside itself. */
export interface Surroundings {
  callee(caller: Code, kind: Code["kind"], reference: string): Code | undefined;
  /** For an action that no mock answers. */
  answer(question: ActionQuestion): Answer | undefined;
  /** Puts a file where the playbook's Python can open it. */
  writeFile(path: string, content: Uint8Array): void;
}

export interface PlaybookRunRecord {
  id: number;
  name: string;
  container: number;
  parent?: number;
  inputs: JsonObject;
  ended?: { status: Status; outputs: JsonObject };
}

export class Instance {
  readonly journal = new Journal();
  readonly started: number;
  readonly queue: Queue;
  readonly records: Records;
  readonly mocks: Mocks;
  /** The playbook that was run and its children, mocked ones included. */
  readonly playbookRuns: PlaybookRunRecord[] = [];
  private lastIds = new Map<string, number>();

  constructor(
    readonly scenario: Scenario,
    readonly surroundings: Surroundings,
  ) {
    this.started = timeOf(scenario.now ?? DEFAULT_NOW);
    this.queue = new Queue(this.started, scenario.order);
    this.records = new Records(scenario, this.queue);
    this.mocks = new Mocks(scenario);
    for (const { name, content } of scenario.vault ?? [])
      this.addFile(this.records.containerId, name, Buffer.from(content));
  }

  nextId(kind: "playbook_run" | "action_run" | "app_run" | "function_run" | "data"): number {
    const id = (this.lastIds.get(kind) ?? 0) + 1;
    this.lastIds.set(kind, id);
    return id;
  }

  addFile(container: number, name: string, content: Uint8Array, metadata?: unknown): JsonObject {
    const file = this.records.addFile(container, name, content, metadata);
    this.surroundings.writeFile(String(file.path), content);
    return file;
  }
}
