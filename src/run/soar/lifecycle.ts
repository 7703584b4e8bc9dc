// How a run starts and ends, and how a block's call comes back.
import type { JsonObject } from "../../platform/json.ts";
import { count } from "../../platform/text.ts";
import type { Status } from "../result.ts";
import type { Launch, PlaybookRun } from "./playbook-run.ts";
import { PythonError } from "./stops.ts";
import { dictOf, isNone, textOf } from "./values.ts";

export function startPlaybook(run: PlaybookRun, onEnd?: () => void): void {
  const { code: program } = run;
  const end = () => {
    run.onIdle = undefined;
    onEnd?.();
  };
  // Guess: on-finish.
  run.onIdle = () => {
    for (const [block, waitingFor] of run.closedJoins) {
      run.block = block;
      run.stall("join", joinMessage(run, waitingFor));
    }
    run.onIdle = end;
    run.block = "";
    run.python({ do: "finish", program, run: run.id, container: run.containerArgument, summary: summaryOf(run) });
  };
  const functions = Object.keys(program.functions);
  run.python({ do: "start", program, run: run.id, container: run.containerArgument, functions });
}

function joinMessage(run: PlaybookRun, waitingFor: string[]): string {
  const missing = waitingFor.filter((name) => !isCompleted(run, name));
  return missing.length > 0
    ? `Its join never opened: it waits for ${missing.join(", ")}, which never ran.`
    : `Its join never opened: nothing reached it again after ${waitingFor.join(", ")} had finished.`;
}

export function summaryOf({ launches }: PlaybookRun): string {
  const actions = launches.filter(({ kind }) => kind === "action");
  const failed = actions.filter(({ status }) => status === "failed").length;
  if (actions.length === 0) return "No actions were executed";
  return `${count(actions.length, "action")} executed${failed > 0 ? `, ${failed} failed` : ""}`;
}

export function isCompleted({ launches }: PlaybookRun, name: unknown): boolean {
  const named = launches.filter((launch) => launch.name === name);
  return named.length > 0 && named.every(({ status }) => status !== "pending");
}

/** The arguments that every call with a callback shares. */
export interface Calling {
  name?: unknown;
  callback?: unknown;
  handle?: unknown;
  loop_state?: unknown;
}

const ID_KINDS = { action: "action_run", function: "function_run" } as const;

export function launch(run: PlaybookRun, kind: Launch["kind"], what: string, call: Calling, id?: number): Launch {
  if (!isNone(call.callback) && !("$callback" in dictOf(call.callback)))
    throw new PythonError("TypeError", "callback must be a function");
  const name = textOf(call.name) ?? what;
  // Later blocks see only a loop's last pass.
  const earlier = isNone(call.loop_state) ? -1 : run.launches.findLastIndex((other) => other.name === name);
  if (earlier >= 0) run.launches.splice(earlier, 1);
  const started: Launch = {
    kind,
    id: id ?? run.instance.nextId(kind === "playbook" ? "playbook_run" : ID_KINDS[kind]),
    name,
    what,
    status: "pending",
    message: "",
    results: [],
  };
  run.launches.push(started);
  return started;
}

/** Generated code never sleeps between the passes of a loop, so the engine does. */
export function loopDelay({ loop_state }: Calling): number {
  const state = loopStateOf(loop_state);
  return Number(state.current_iteration) > 1 ? Number(state.delay_time) * 1000 : 0;
}

function loopStateOf(state: unknown): JsonObject {
  try {
    return dictOf(typeof state === "string" ? JSON.parse(state) : state);
  } catch {
    throw new PythonError("ValueError", "loop_state is not JSON");
  }
}

/** Guesses: callback-arguments, copies, result-shape. */
export function complete(
  run: PlaybookRun,
  launched: Launch,
  status: Status,
  results: JsonObject[],
  call: Calling,
): void {
  Object.assign(launched, { status, results });
  const { kind, id, what, name } = launched;
  run.entries.push({ kind, id, what, name, status, results });
  const action = kind === "action" ? { action_run_id: id, action: what, action_name: what, name } : null;
  const custom_function = kind === "function" ? { custom_function_run_id: id, name } : null;
  callBack(run, call.callback, [action, status === "success", run.containerArgument, results, call.handle], {
    filtered_artifacts: null,
    filtered_results: null,
    custom_function,
    loop_state_json: call.loop_state ?? null,
  });
}

export function callBack(run: PlaybookRun, callback: unknown, positional: unknown[], optional: JsonObject = {}): void {
  if (isNone(callback) || run.isDiscontinued) return;
  run.python({
    do: "callback",
    program: run.code,
    run: run.id,
    callback: dictOf(callback).$callback,
    positional,
    optional,
  });
}
