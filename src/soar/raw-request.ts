// What a raw request may be aimed at.
import { InputError, RefusedError } from "../platform/errors.ts";
import type { Query } from "../platform/http.ts";
import { isObject } from "../platform/json.ts";
import type { Fields, SoarClient } from "./client.ts";
import { type Literal, literal } from "./filters.ts";
import { isInScope, readScoped, SCOPED_TYPES, type ScopedType, scopeFilters } from "./scoped.ts";

export interface RawTarget {
  /** Under /rest, encoded, with no query. */
  path: string;
  /** The path's steps, decoded. */
  steps: [type: string, ...rest: string[]];
  query: Query;
}

/** What holds nothing of any container. */
const SHARED =
  `app app_action asset cef cluster_node container_status custom_field custom_function decided_list feature_flag
  health ph_user playbook role scm severity system_info system_settings version workbook_phase_template
  workbook_task_template workbook_template`.split(/\s+/);

/** The sub-collections that hold nothing of any other container. */
const SUB_COLLECTIONS: Record<string, string[]> = {
  app: ["actions"],
  container: [
    "artifacts",
    "notes",
    "comments",
    "attachments",
    "actions",
    "playbook_runs",
    "phases",
    "approvals",
    "audit",
    "activity_feed",
  ],
  playbook_run: ["log", "actions", "block_results"],
  action_run: ["app_runs"],
  app_run: ["log"],
};

const OPERATOR = /__(i?(exact|contains|startswith|endswith|regex)|[gl]te?|in|range|isnull)$/;
/** Filtering or sorting on these would spell a secret out, one guess at a time. */
const SECRET_FIELD = /(^|_|\.)(configuration|token|password|secret|key|uri|result_data|targets)(_|\.|$)/i;

export function parseRawTarget(text: string, parameters: Fields = {}): RawTarget {
  const [, given = "", search] = /^(?:\/?rest(?:\/|$)|\/)?([^?]*?)\/?(?:\?(.*))?$/s.exec(text.trim()) ?? [];
  const [type = "", ...rest] = given.split("/").map((step) => stepOf(step, text));
  if (!/^[a-z][a-z0-9_]*$/.test(type)) throw outsideRest(text);
  const values = Object.entries({ ...Object.fromEntries(new URLSearchParams(search)), ...parameters });
  const query = Object.fromEntries(values.flatMap(([name, value]) => parameterOf(name, value)));
  const probing = Object.keys(query).find((name) => SECRET_FIELD.test(name === "sort" ? String(query[name]) : name));
  if (probing) throw new RefusedError(`${probing}: a field that may hold a secret cannot be filtered or sorted on.`);
  return { path: [type, ...rest].map(encodeURIComponent).join("/"), steps: [type, ...rest], query };
}

/** A step is decoded once here and encoded again, so nothing that a server decodes can climb out or add a step. */
function stepOf(step: string, text: string): string {
  try {
    const decoded = decodeURIComponent(step);
    if (/^[^/\\%;#?\p{Cc}]+$/u.test(decoded) && !/^[.\s]+$/.test(decoded)) return decoded;
  } catch {}
  throw outsideRest(text);
}

function outsideRest(text: string): InputError {
  return new InputError(`${text}: is not a plain path under /rest. Write one such as container/1/notes.`);
}

/** Text is passed as it is. A flag counts by being there, so a false one is left out. */
function parameterOf(name: string, value: unknown): [string, string][] {
  if (isObject(value)) throw new InputError(`${name}: a parameter cannot be an object.`);
  if (!/^_(filter|exclude)_/.test(name) && (value === false || value === null)) return [];
  return [[name, typeof value === "string" ? value : literal(value as Literal)]];
}

export function scopedTypeOf({ steps: [type] }: RawTarget): ScopedType | undefined {
  return SCOPED_TYPES.find((scoped) => scoped === type);
}

function beyondScope(what: string): RefusedError {
  return new RefusedError(
    `${what} could reach containers outside this caller's labels or severities. Use the tool made for it.`,
  );
}

/** Under a limited scope, only what is known to stay inside it is let through. A list is filtered by the caller. */
export async function assertWithinScope(soar: SoarClient, target: RawTarget): Promise<void> {
  if (!soar.scope.isLimited) return;
  const [type, id, below, ...deeper] = target.steps;
  const scoped = scopedTypeOf(target);
  const isKnown = (scoped || SHARED.includes(type)) && (below === undefined || SUB_COLLECTIONS[type]?.includes(below));
  if (!isKnown || deeper.length > 0 || (scoped && id !== undefined && !/^\d+$/.test(id)))
    throw beyondScope(target.path);

  const reserved = scoped ? scopeFilters(soar, scoped) : {};
  for (const [name, value] of Object.entries(target.query)) {
    // A filter can follow a relation to any record, and so test what another container holds.
    const field = (name === "sort" ? String(value) : name).replace(OPERATOR, "");
    const crosses = field.includes("__") && !/^_(filter|exclude)_(cef|custom_fields)__/.test(field);
    if (crosses || name in reserved || name.startsWith("_annotation_")) throw beyondScope(name);
  }
  if (scoped && id !== undefined) await readScoped(soar, scoped, Number(id));
}

/** Under a limited scope, a raw write must name one container in it, and leave it there. */
export async function assertWriteWithinScope(soar: SoarClient, target: RawTarget, payload: Fields = {}): Promise<void> {
  if (!soar.scope.isLimited) return;
  await assertWithinScope(soar, target);
  const [type, id] = target.steps;
  const otherLinks = Object.keys(payload).filter((key) =>
    /^(id|ids|container|artifact_id|task_id|phase_id|parent_.*|.*_ids)$/.test(key),
  );
  if (!scopedTypeOf(target) || otherLinks.length > 0) throw beyondScope(otherLinks[0] ?? `A write to ${target.path}`);
  if (type === "container") {
    const stored = id === undefined ? {} : await readScoped(soar, "container", Number(id));
    if (!isInScope(soar, { ...stored, ...payload }) || "source_data_identifier" in payload)
      throw beyondScope("That container");
  }
  if ("container_id" in payload || (type !== "container" && id === undefined)) {
    if (!/^\d+$/.test(JSON.stringify(payload.container_id ?? "").replaceAll('"', "")))
      throw beyondScope("A write with no container_id");
    await readScoped(soar, "container", Number(payload.container_id));
  }
}
