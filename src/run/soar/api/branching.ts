// Filters, decisions, joins and loops.
import type { JsonObject } from "../../../platform/json.ts";
import type { Tested } from "../../result.ts";
import { evaluate, type SourceMatch, type Verdict } from "../conditions.ts";
import { addOnce } from "../journal.ts";
import { isCompleted } from "../lifecycle.ts";
import type { Matches, PlaybookRun } from "../playbook-run.ts";
import { matchesKey } from "../sources.ts";
import { dictOf, isNone, listOf, str, textOf } from "../values.ts";
import { type Api, Tuple, takes } from "./call.ts";

const DECISION_LIMIT = 100;
const TESTING =
  "container action_results conditions logical_operator scope filtered_artifacts filtered_results limit name auto case_sensitive";

function test(run: PlaybookRun, kind: Tested["kind"], args: JsonObject): Verdict {
  const logic = str(args.logical_operator).toLowerCase() === "and" ? "and" : "or";
  const verdict = evaluate(run, {
    container: args.container,
    scope: args.scope,
    limit: args.limit ?? (kind === "filter" ? null : DECISION_LIMIT),
    artifactIds: args.filtered_artifacts,
    results: args.filtered_results ?? args.action_results,
    conditions: args.conditions,
    logic,
    ignoresCase: args.case_sensitive === false,
    delimiter: args.delimiter === undefined ? "," : textOf(args.delimiter),
  });
  const { holds, comparisons, sources } = verdict;
  const tested = (run.conditionsTested.get(run.block) ?? 0) + 1;
  run.conditionsTested.set(run.block, tested);
  const branch = Number(/:condition_(\d+)$/.exec(str(args.name))?.[1] ?? tested);
  const sum = (size: (source: SourceMatch) => number) => sources.reduce((total, source) => total + size(source), 0);
  const kept: Tested["kept"] = [holds ? sum(({ kept }) => kept.length) : 0, sum(({ total }) => total)];
  run.note({ event: "condition", kind, branch, logic, comparisons, holds, kept: kind === "filter" ? kept : undefined });
  if (kind !== "loop") noteBranch(run, branch, holds);
  return verdict;
}

function noteBranch(run: PlaybookRun, branch: number, holds: boolean): void {
  const isElse = !holds && run.function?.elseBranch === branch + 1;
  if (isElse) run.note({ event: "else", branch: branch + 1 });
  if (holds || isElse)
    addOnce(run.instance.journal.coverageOf(run.code).branches, { block: run.block, branch: branch + Number(isElse) });
}

function matchesOf({ holds, sources }: Verdict): Matches {
  const bySource = new Map<string, unknown[]>();
  const results: unknown[] = [];
  for (const { datapath, kept } of holds ? sources : []) {
    const key = matchesKey(datapath);
    // A row that two comparisons keep counts once, but equal values of one input are rows of their own.
    const earlier = new Set(bySource.get(key));
    bySource.set(key, [...(bySource.get(key) ?? []), ...kept.filter((record) => !earlier.has(record))]);
    if (datapath.kind !== "artifact" && kept.length > 0)
      results.push({ name: datapath.block, [datapath.kind === "action_result" ? "action_results" : "matches"]: kept });
  }
  const artifacts = (bySource.get("artifact") ?? []).map((artifact) => Number(dictOf(artifact).id));
  // Generated code goes on only if one of the lists has something, even when only literals were compared.
  if (holds && artifacts.length + results.length === 0) results.push({ matches: [] });
  return { bySource, artifacts, results };
}

function completed(run: PlaybookRun, names: unknown[]): boolean {
  const waitingFor = names.filter((name) => !isCompleted(run, name)).map(str);
  if (waitingFor.length === 0) return true;
  run.note({ event: "join", waitingFor });
  if (run.function?.role === "join") run.closedJoins.set(run.block, waitingFor);
  return false;
}

export const BRANCHING: Api = {
  condition: takes(`${TESTING} handle delimiter`, (args, run) => {
    const matches = matchesOf(test(run, "filter", args));
    if (!isNone(args.name)) run.matches.set(str(args.name), matches);
    return new Tuple([matches.artifacts, matches.results]);
  }),
  decision: takes(`${TESTING} delimiter`, (args, run) => test(run, "decision", args).holds),
  get_filtered_data: takes("name", ({ name }, run) => {
    const matches = run.matches.get(str(name));
    return new Tuple([matches?.results ?? [], matches?.bySource.get("artifact") ?? []]);
  }),

  completed: takes("action_names playbook_names custom_function_names", (args, run) => {
    const names = [args.action_names, args.playbook_names, args.custom_function_names].flatMap(listOf);
    // A code block has no result. It is done once it has been entered.
    const { blocks } = run.instance.journal.coverageOf(run.code);
    return completed(run, [...names, ...listOf(args.code_names).filter((name) => !blocks.includes(str(name)))]);
  }),
  actions_done: takes("action_names", ({ action_names }, run) => completed(run, listOf(action_names))),

  _should_continue: takes("state container results", ({ state: given, container, results }, run) => {
    const state = dictOf(given);
    const pass = Number(state.current_iteration);
    const { conditions, logical_operator } = state;
    const hasCondition = listOf(conditions).length > 0;
    if (hasCondition) run.assume("loop-condition");
    const isMet =
      hasCondition && test(run, "loop", { container, action_results: results, conditions, logical_operator }).holds;
    const isLate = run.instance.queue.now / 1000 - Number(state.start_time) >= Number(state.max_ttl ?? Number.NaN);
    const ended = isMet ? "condition" : pass >= Number(state.max_iterations) ? "count" : isLate ? "time" : undefined;
    run.note({ event: "loop", round: pass, ended });
    return ended === undefined;
  }),
};
