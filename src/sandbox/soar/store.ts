// The stand-in's state, all in memory.
import { setTimeout as sleep } from "node:timers/promises";
import { describeError } from "../../platform/errors.ts";
import type { Fields, Row } from "../../soar/client.ts";
import { TABLES, type TableName, words } from "./tables.ts";

/** Becomes SOAR's `{failed: true, message}`. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly more: Fields = {},
  ) {
    super(message);
  }
}

/** Where instances are known to differ, or nobody has seen which way SOAR goes. */
export interface Habits {
  /** The editor's endpoint gives the graph. Otherwise its `coa_data` is empty. */
  editorHasGraph: boolean;
  /** A list of playbooks holds superseded revisions too, as `disabled`. */
  listsSuperseded: boolean;
  /** A second artifact with the same identifier is refused, not made. */
  refusesDuplicateArtifacts: boolean;
}

const STAMPED_ON_CREATION = ["create_time", "start_time", "update_time", "modified_time", "time"];
const RUN_MS = 250;

export class Store {
  readonly labels: string[] = [];
  /** The endpoints that answer with one plain object. */
  readonly documents = new Map<string, Fields>();
  /** The `.json` that was imported for a playbook or custom function. */
  readonly importedJson = new WeakMap<Row, string>();
  /** What a playbook run saved, by key. */
  readonly blockResults = new WeakMap<Row, Fields>();
  private readonly tables = new Map<TableName, Map<number, Row>>();
  private readonly lastIds = new Map<TableName, number>();
  private queued: Promise<unknown> = Promise.resolve();
  private lastMicroseconds = 0;

  constructor(readonly habits: Habits) {}

  rows(type: TableName): Row[] {
    return [...this.table(type).values()];
  }

  where(type: TableName, fields: Fields): Row[] {
    const wanted = Object.entries(fields);
    return this.rows(type).filter((row) => wanted.every(([field, value]) => row[field] === value));
  }

  find(type: TableName, id: unknown): Row | undefined {
    return this.table(type).get(Number(id));
  }

  get(type: TableName, id: unknown): Row {
    const row = this.find(type, id);
    if (!row) throw new Refusal(404, "Requested item not found");
    return row;
  }

  /** By id or by name. */
  named(type: TableName, reference: unknown): Row {
    return this.get(type, /^\d+$/.test(String(reference)) ? reference : this.where(type, { name: reference })[0]?.id);
  }

  /** Fields that the table does not know are dropped without a word, as SOAR drops them. */
  add(type: TableName, given: Fields): Row {
    const id = Number(given.id ?? (this.lastIds.get(type) ?? 0) + 1);
    const { fields, defaults = {} } = TABLES[type];
    const now = this.now();
    const row: Row = { id };
    for (const field of words(fields))
      row[field] =
        given[field] ?? structuredClone(defaults[field]) ?? (STAMPED_ON_CREATION.includes(field) ? now : null);
    this.lastIds.set(type, id);
    this.table(type).set(id, row);
    return row;
  }

  remove(type: TableName, { id }: Row): void {
    this.table(type).delete(id);
  }

  /** Never the same twice, so that log lines sort. */
  now(): string {
    this.lastMicroseconds = Math.max(Date.now() * 1000, this.lastMicroseconds + 1);
    const micros = String(this.lastMicroseconds % 1000).padStart(3, "0");
    return new Date(Math.floor(this.lastMicroseconds / 1000)).toISOString().replace("Z", `${micros}Z`);
  }

  /** Runs are only queued at first, and then done one at a time. One that cannot be done fails with the reason. */
  later(run: Row, work: () => unknown): void {
    this.queued = Promise.all([this.queued, sleep(RUN_MS, undefined, { ref: false })])
      .then(() => run.cancelled || work())
      .catch((error) => Object.assign(run, { status: "failed", message: describeError(error) }));
  }

  private table(type: TableName): Map<number, Row> {
    const table = this.tables.get(type) ?? new Map();
    this.tables.set(type, table);
    return table;
  }
}
