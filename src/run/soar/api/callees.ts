// Child playbooks and custom functions. Each runs for real unless it is mocked or cannot be found.
import type { JsonObject } from "../../../platform/json.ts";
import type { Code } from "../../program.ts";
import type { Origin, Status } from "../../result.ts";
import type { PlaybookRunRecord } from "../instance.ts";
import { complete, launch, loopDelay, startPlaybook } from "../lifecycle.ts";
import { type Outcome, PlaybookRun } from "../playbook-run.ts";
import { launchesOf } from "../sources.ts";
import { CannotRun, PythonError } from "../stops.ts";
import { dictOf, isDict, isNone, str, textOf } from "../values.ts";
import { parameterSets } from "./actions.ts";
import { type Api, takes } from "./call.ts";

const MAX_DEPTH = 50;

const nameIn = (reference: string) => reference.slice(reference.lastIndexOf("/") + 1);

function mockNames(run: PlaybookRun, name: string, reference: string): string[] {
  return [name, run.block, reference, nameIn(reference)];
}

function callPlaybook(args: JsonObject, run: PlaybookRun): number {
  const { instance, block } = run;
  const reference = str(args.playbook);
  const waits = !isNone(args.callback);
  if (waits && isNone(args.name)) throw new PythonError("ValueError", "a playbook with a callback needs a name");
  if (!isNone(args.inputs) && !isDict(args.inputs)) throw new PythonError("TypeError", "inputs must be a dict");
  if (run.depth >= MAX_DEPTH) throw new CannotRun(`Playbooks call each other more than ${MAX_DEPTH} deep.`);
  const inputs = dictOf(args.inputs);
  run.note({ event: "call", kind: "playbook", name: reference, inputs: [inputs], waits });

  const mock = instance.mocks.take("playbook", mockNames(run, str(args.name ?? block), reference), inputs);
  const code = mock ? undefined : instance.surroundings.callee(run.code, "playbook", reference);
  const start = {
    containerId: (instance.records.containers.get(args.container) ?? run.container).id,
    inputs,
    parent: run,
    repository: reference.includes("/") ? reference.split("/")[0] : run.start.repository,
    handle: waits ? args.handle : undefined,
    scope: args.inherit_scope === false ? "new" : run.start.scope,
  };
  // Guess: child-data.
  const child = code && new PlaybookRun(instance, code, start, run.turns);
  const launched = launch(run, "playbook", reference, args, child?.id);
  launched.inputs = inputs;
  if (!mock && !child) run.madeUp("playbook", reference, `${reference} is not here, so it succeeded with no outputs.`);

  const record: PlaybookRunRecord = {
    id: launched.id,
    name: nameIn(reference),
    container: start.containerId,
    parent: run.id,
    inputs,
  };
  instance.playbookRuns.push(record);

  const release = waits ? run.hold() : undefined;
  const end = (status: Status, outputs: JsonObject, origin: Origin, message = "") => {
    record.ended = { status, outputs };
    launched.status = status;
    if (!release) return;
    run.block = block;
    run.openStep("arrive");
    run.note({ event: "result", status, origin, message, value: outputs });
    if (status === "failed") {
      run.assume("child-status");
      run.fail(`The child playbook of ${launched.name} failed.`);
    }
    launched.outputs = outputs;
    complete(
      run,
      launched,
      status,
      [{ name: launched.name, playbook_run_id: launched.id, status, message, outputs }],
      args,
    );
    release();
  };
  instance.queue.add(block, loopDelay(args), () => {
    if (child)
      startPlaybook(child, () =>
        instance.queue.add(block, 0, () => end(child.status, dictOf(child.outputs), "real", child.failure)),
      );
    else end(mock?.status ?? "success", mock?.outputs ?? {}, mock ? "mock" : "made-up", mock?.message);
  });
  return launched.id;
}

export function runFunction(
  run: PlaybookRun,
  program: Code,
  inputs: JsonObject,
  done: (outcome: Outcome) => void,
): void {
  run.python({ do: "function", program, name: program.name, arguments: inputs }, done);
}

function callFunction(args: JsonObject, run: PlaybookRun): number | undefined {
  const reference = str(args.custom_function);
  const sets = parameterSets(run, reference, args.parameters);
  if (!sets) return undefined;
  const launched = launch(run, "function", reference, args);
  run.note({ event: "call", kind: "function", name: reference, inputs: sets, waits: true });

  const results: JsonObject[] = [];
  const add = (at: number, origin: Origin, success: boolean, data: unknown, message = "") => {
    run.note({ event: "result", status: success ? "success" : "failed", origin, message, value: data ?? undefined });
    results[at] = { data, success, message, parameter: sets[at] };
    if (Object.keys(results).length < sets.length) return;
    const status = results.some((result) => result.success) ? "success" : "failed";
    complete(run, launched, status, [{ name: launched.name, status, message, custom_function_results: results }], args);
  };
  const addReal = (at: number, { returned, exception }: Outcome) => {
    if (exception) {
      run.assume("function-exception");
      run.fail(`The custom function of ${launched.name} raised ${exception.type}.`);
      add(at, "real", false, null, exception.message);
    } else if (Array.isArray(returned) && returned.length === 0)
      add(at, "real", false, [], "It returned an empty list.");
    else add(at, "real", true, returned);
  };
  run.later(loopDelay(args), () => {
    run.openStep("arrive");
    const { mocks, surroundings } = run.instance;
    for (const [at, set] of sets.entries()) {
      const mock = mocks.take("function", mockNames(run, launched.name, reference), set);
      const code = mock ? undefined : surroundings.callee(run.code, "function", reference);
      if (code) runFunction(run, code, set, (outcome) => addReal(at, outcome));
      else if (mock) {
        if (mock.status === "failed") run.fail(`The custom function of ${launched.name} failed.`);
        add(at, "mock", mock.status !== "failed", mock.data ?? mock.outputs ?? {}, mock.message);
      } else {
        run.madeUp("function", reference, `${reference} is not here, so it succeeded with no data.`);
        add(at, "made-up", true, {});
      }
    }
  });
  return launched.id;
}

export const CALLEES: Api = {
  playbook: takes("playbook container handle show_debug callback name inherit_scope inputs loop_state", callPlaybook),
  custom_function: takes("custom_function parameters callback name loop_state", callFunction),
  get_custom_function_results: takes("custom_function_run_id custom_function_name", (args, run) =>
    launchesOf(run, "function", textOf(args.custom_function_name))
      .filter(({ id }) => !args.custom_function_run_id || id === Number(args.custom_function_run_id))
      .flatMap(({ results }) => results),
  ),
  save_playbook_output_data: takes("output", ({ output }, run) => {
    if (!isDict(output)) throw new PythonError("TypeError", "output must be a dict");
    run.outputs = output;
  }),
  get_parent_handle: takes("", (_args, run) => run.start.handle),
  set_parent_handle: takes("handle", ({ handle }, run) => {
    run.start.handle = handle;
  }),
  discontinue: takes("", (_args, run) => {
    if (run.pending > 1) run.assume("discontinue");
    run.isDiscontinued = true;
  }),
};
