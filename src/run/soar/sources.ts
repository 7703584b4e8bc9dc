// The records that a datapath's source stands for, and the steps that lead on from each.
import { type JsonObject, objectsIn, valueAt } from "../../platform/json.ts";
import { artifactSelector, firstKey, type Step, sourceOf } from "../../playbook/datapath.ts";
import { type RunDatapath, runStepsOf } from "./classic-datapath.ts";
import type { Launch, PlaybookRun } from "./playbook-run.ts";
import { jsonOrText } from "./python-json.ts";
import { type Row, USER } from "./records.ts";
import { walk } from "./rows.ts";
import { withDatabaseTimes } from "./time.ts";
import { dictOf, isDict, isNone, listOf, str } from "./values.ts";

/** The arguments of a reading call that narrow what it sees. */
export interface View {
  container?: unknown;
  scope?: unknown;
  limit?: unknown;
  tags?: unknown;
  artifactIds?: unknown;
  results?: unknown;
  actionName?: unknown;
}

const ARTIFACT_LIMIT = 2000;

/** Two datapaths with the same key walk the same records. */
export function recordsKey(datapath: RunDatapath): string {
  const { filter, kind, path, ofAppRun, ofArguments } = datapath;
  const isWhole = kind === "formatted_data" || kind === "code_output" || kind === "custom_list";
  const part = kind === "artifact" ? artifactSelector(datapath) : isWhole ? path : "";
  return [filter?.block, filter?.condition, sourceOf(datapath), part, ofAppRun, ofArguments].join("|");
}

/** The key under which a filter keeps what it matched of this source. */
export function matchesKey(datapath: RunDatapath): string {
  return datapath.kind === "artifact" ? "artifact" : sourceOf(datapath);
}

export function stepsIn(datapath: RunDatapath, records: unknown[], run: PlaybookRun): Step[] {
  const steps = runStepsOf(datapath);
  switch (datapath.kind) {
    case "artifact":
    case "playbook_input":
    case "playbook_output":
    case "code_output":
      return steps.slice(1);
    case "formatted_data":
    case "custom_list":
      return [];
    case "custom_function_result": {
      const skipsList = steps[0] === "data" && typeof steps[1] === "string" && steps[1] !== "*";
      if (!skipsList || !records.some((record) => Array.isArray(dictOf(record).data))) return steps;
      run.assume("returned-list");
      return ["data", "*", ...steps.slice(1)];
    }
    default:
      return steps;
  }
}

export function valuesOf(run: PlaybookRun, datapath: RunDatapath, view: View): unknown[] {
  const records = recordsOf(run, datapath, view);
  const paths = [stepsIn(datapath, records, run)];
  return records.flatMap((record) => walk(record, paths, (id) => run.assume(id)).map(({ cells }) => cells[0]));
}

export function recordsOf(run: PlaybookRun, datapath: RunDatapath, view: View): unknown[] {
  const { kind, block, path, filter } = datapath;
  if (filter) return filtered(run, datapath, `${filter.block}:condition_${filter.condition}`);
  const { records, scenario } = run.instance;
  switch (kind) {
    case "artifact":
      return labelled(datapath, block ? artifactsBehind(run, resultsOf(run, datapath, view)) : inView(run, view));
    case "container":
      return [withDatabaseTimes(records.containers.get(view.container) ?? run.container)];
    case "finding":
      run.assume("one-finding");
      return [scenario.finding ?? {}];
    case "playbook":
      return [{ launching_user: { id: USER.id, name: USER.username }, name: run.code.name, run_id: run.id }];
    case "playbook_input":
      if (!block) return portRows(run, run.start.inputs, path);
      return launchesOf(run, "playbook", block).flatMap(({ inputs }) => portRows(run, inputs, path));
    case "playbook_output":
      return launchesOf(run, "playbook", block).flatMap(({ outputs }) => portRows(run, outputs, path));
    case "action_result":
      return datapath.ofAppRun ? appRunsOf(run, datapath, view) : resultsOf(run, datapath, view);
    case "custom_function_result":
      return launchesOf(run, "function", block).flatMap(({ results }) => inner(results, "custom_function_results"));
    case "code_output":
      return [codeOutput(run, `${block}:${firstKey(path)}`)];
    case "formatted_data":
      if (!run.formats.has(block ?? "")) run.assume("unset-format");
      return path === "*" ? listOf(run.formats.get(`${block}__as_list`)) : [run.formats.get(block ?? "") ?? null];
    case "custom_list":
      run.assume("list-cell");
      if (!records.lists.has(path)) run.note({ event: "warning", text: `There is no custom list "${path}".` });
      return [(records.lists.get(path) ?? []).flat()];
    case "keyword_argument":
      return [null];
  }
}

function filtered(run: PlaybookRun, datapath: RunDatapath, name: string): unknown[] {
  const bySource = run.matches.get(name)?.bySource;
  const kept = bySource?.get(matchesKey(datapath));
  if (datapath.kind !== "artifact") return kept ?? [];
  return labelled(datapath, (kept as Row[]) ?? artifactsBehind(run, [...(bySource?.values() ?? [])].flat()));
}

function labelled(datapath: RunDatapath, artifacts: Row[]): Row[] {
  const selector = artifactSelector(datapath);
  return selector === "*" ? artifacts : artifacts.filter(({ label }) => label === selector);
}

export function inView(run: PlaybookRun, { container, scope, limit, tags, artifactIds }: View): Row[] {
  const { records, scenario } = run.instance;
  const seen = str(scope ?? run.start.scope).toLowerCase() === "all" ? 0 : (scenario.last_artifact ?? 0);
  const ids = new Set(listOf(artifactIds).map((one) => Number(isDict(one) ? one.id : one)));
  const wanted = listOf(tags);
  const artifacts = records.artifacts
    .of((records.containers.get(container) ?? run.container).id)
    .filter(({ id }) => (ids.size > 0 ? ids.has(id) : id > seen))
    .filter((artifact) => wanted.length === 0 || listOf(artifact.tags).some((tag) => wanted.includes(tag)))
    .slice(0, Number(limit ?? ARTIFACT_LIMIT) || undefined);
  if (artifacts.some(({ id }) => !records.givenArtifacts.has(id))) run.assume("added-artifacts");
  return artifacts;
}

function artifactsBehind(run: PlaybookRun, results: unknown[]): Row[] {
  run.assume("result-artifacts");
  const ids = new Set(results.map((result) => valueAt(result, "parameter.context.artifact_id")));
  return [...ids].flatMap((id) => run.instance.records.artifacts.get(id) ?? []);
}

export function launchesOf(run: PlaybookRun, kind: Launch["kind"], name: unknown): Launch[] {
  return run.launches.filter(
    (one) => one.kind === kind && one.status !== "pending" && (isNone(name) || one.name === name),
  );
}

function appRunsOf(run: PlaybookRun, { block, ofArguments }: RunDatapath, view: View): JsonObject[] {
  const name = block ?? view.actionName;
  if ((ofArguments || isNone(name)) && !isNone(view.results))
    return objectsIn(view.results).filter((entry) => isNone(name) || (entry.name ?? name) === name);
  // An external prompt has a result, with its link, while it is still pending.
  const launches = run.launches.filter((one) => one.kind === "action" && (isNone(name) || one.name === name));
  return launches.flatMap(({ results }) => results);
}

function resultsOf(run: PlaybookRun, datapath: RunDatapath, view: View): JsonObject[] {
  const appRuns = appRunsOf(run, datapath, view);
  const timedOut = appRuns.some(({ action, status }) => action === "prompt" && status === "failed");
  if (timedOut && datapath.path.startsWith("summary.")) run.assume("after-timeout");
  return inner(appRuns, "action_results");
}

function inner(entries: JsonObject[], key: string): JsonObject[] {
  return entries.flatMap((entry) => objectsIn(entry[key]));
}

function portRows(run: PlaybookRun, values: JsonObject = {}, path: string): unknown[] {
  const value = Object.hasOwn(values, firstKey(path)) ? values[firstKey(path)] : null;
  if (Array.isArray(value)) return value;
  run.assume("scalar-input");
  return [value];
}

function codeOutput(run: PlaybookRun, key: string): unknown {
  const saved = run.runData.get(key);
  return typeof saved === "string" ? jsonOrText(saved) : (saved ?? null);
}
