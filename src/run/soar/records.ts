// What SOAR stores, and a run can change: containers and all that belongs to them, custom lists and saved objects.
import { hash } from "node:crypto";
import type { JsonObject } from "../../platform/json.ts";
import type { Scenario } from "../scenario.ts";
import { timestamp } from "./time.ts";
import { dictOf, isDict, str } from "./values.ts";

export const BASE_URL = "https://soar.example";
export const REST_URL = "https://127.0.0.1/rest/";
export const USER = {
  id: 1,
  username: "admin",
  type: "normal",
  is_active: true,
  first_name: "",
  last_name: "",
  email: "admin@soar.example",
};

export type Row = JsonObject & { id: number };

/** A row is replaced and never changed, so whoever holds one keeps what they saw. */
export class Table {
  private readonly rows = new Map<number, Row>();
  private lastId = 0;

  /** Keeps these ids free for the rows that will come with them. */
  constructor(private readonly reserved = new Set<unknown>()) {}

  add(fields: JsonObject | ((id: number) => JsonObject), givenId?: number): Row {
    let id = givenId ?? this.lastId + 1;
    while (givenId === undefined && this.reserved.has(id)) id += 1;
    this.lastId = Math.max(this.lastId, id);
    const row = { id, ...(typeof fields === "function" ? fields(id) : fields) };
    row.id = id;
    this.rows.set(id, row);
    return row;
  }

  /** By an id, its text, or a dict that has it. */
  get(reference: unknown): Row | undefined {
    return this.rows.get(Number(isDict(reference) ? reference.id : reference));
  }

  update(row: Row, fields: JsonObject): Row {
    const changed = { ...row, ...fields, id: row.id };
    this.rows.set(row.id, changed);
    return changed;
  }

  remove({ id }: Row): void {
    this.rows.delete(id);
  }

  all(): Row[] {
    return [...this.rows.values()];
  }

  of(container: number): Row[] {
    return this.all().filter((row) => row.container === container);
  }
}

const SEVERITIES = ["low", "medium", "high"];

export class Records {
  readonly containers = new Table();
  readonly artifacts: Table;
  readonly notes = new Table();
  readonly comments = new Table();
  readonly pins = new Table();
  readonly tasks = new Table();
  readonly vault = new Table();
  readonly lists: Map<string, unknown[][]>;
  /** What `save_object` and `save_data` keep. */
  readonly objects: { key: string; context: string; value: unknown }[] = [];
  readonly data = new Map<string, unknown>();
  /** The container that the run was started on. */
  readonly containerId: number;
  readonly givenArtifacts: Set<number>;

  constructor(
    { container = {}, artifacts = [], lists = {}, tasks = [] }: Scenario,
    private readonly clock: { now: number },
  ) {
    this.containerId = this.addContainer(container, container.id).id;
    this.artifacts = new Table(new Set(artifacts.map(({ id }) => id)));
    this.givenArtifacts = new Set(artifacts.map((one) => this.storeArtifact(this.containerId, one, one.id).id));
    this.lists = new Map(Object.entries(lists).map(([name, rows]) => [name, rows.map((row) => row.map(cellOf))]));
    for (const task of tasks) this.addTask(this.containerId, task);
  }

  get time(): string {
    return timestamp(this.clock.now);
  }

  addContainer(fields: JsonObject, givenId?: number): Row {
    const { time } = this;
    const defaults = (id: number) => ({
      name: "Test container",
      label: "events",
      description: "",
      status: "new",
      severity: "medium",
      sensitivity: "amber",
      container_type: "default",
      in_case: false,
      owner: null,
      owner_id: null,
      owner_name: null,
      role: null,
      tags: [],
      data: {},
      custom_fields: {},
      current_phase_id: null,
      external_id: null,
      asset_name: null,
      tenant_id: 0,
      kill_chain: null,
      hash: hash("md5", `container ${id}`),
      source_data_identifier: guidOf(`container ${id}`),
      url: `${BASE_URL}/mission/${id}`,
      create_time: time,
      start_time: time,
      open_time: null,
      close_time: null,
      end_time: null,
      due_time: timestamp(this.clock.now + 12 * 3_600_000),
    });
    return this.containers.add((id) => ({ ...defaults(id), ...fields }), givenId);
  }

  /** As on an instance, a more severe artifact raises its container's severity. */
  addArtifact(container: Row, fields: JsonObject): Row {
    const artifact = this.storeArtifact(container.id, fields);
    const [before, after] = [container, artifact].map(({ severity }) =>
      SEVERITIES.indexOf(str(severity).toLowerCase()),
    );
    if (before !== -1 && Number(after) > Number(before))
      this.containers.update(container, { severity: SEVERITIES[Number(after)] });
    return artifact;
  }

  addTask(container: number, fields: JsonObject): Row {
    const order = this.tasks.of(container).length + 1;
    const people = { owner: null, role: null };
    const defaults = { description: "", status: 0, phase: 1, order, notes: [], is_note_required: false, ...people };
    return this.tasks.add({ ...defaults, ...fields, container });
  }

  addFile(container: number, name: string, content: Uint8Array, metadata?: unknown): Row {
    const [sha1, sha256, md5] = ["sha1", "sha256", "md5"].map((algorithm) => hash(algorithm, content));
    return this.vault.add({
      name,
      aka: [name],
      vault_id: sha1,
      hash: sha1,
      path: `/vault/${sha1}`,
      size: content.length,
      container,
      container_id: container,
      metadata: { sha1, sha256, md5, size: content.length, ...dictOf(metadata) },
      create_time: this.time,
    });
  }

  private storeArtifact(container: number, fields: JsonObject, givenId?: number): Row {
    const { time } = this;
    const defaults = (id: number) => ({
      name: "artifact",
      label: "event",
      type: null,
      description: null,
      severity: "medium",
      tags: [],
      cef: {},
      cef_types: {},
      data: {},
      external_id: null,
      source_data_identifier: guidOf(`artifact ${id}`),
      create_time: time,
      start_time: time,
      end_time: null,
    });
    return this.artifacts.add((id) => ({ ...defaults(id), ...fields, container, container_id: container }), givenId);
  }
}

/** A custom list holds only text and None. */
export function cellOf(value: unknown): string | null {
  return value === null ? null : str(value);
}

/** The same for the same seed, so that runs repeat. */
export function guidOf(seed: string): string {
  return hash("md5", seed).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
