// One scenario, from start to result. Python asks what to do next, does it, and calls the API meanwhile.
import type { JsonObject } from "../../platform/json.ts";
import type { Code } from "../program.ts";
import type { Exception, RunResult, Span } from "../result.ts";
import type { Scenario } from "../scenario.ts";
import { runFunction } from "./api/callees.ts";
import { callApi } from "./api/index.ts";
import { tracebackOf } from "./history.ts";
import { Instance, type Surroundings } from "./instance.ts";
import { startPlaybook } from "./lifecycle.ts";
import { type Instruction, PlaybookRun, type Turn } from "./playbook-run.ts";
import { CannotRun, mayNot, missingModule } from "./stops.ts";

/** An exception that nothing caught, with its frames from the outermost in. */
export interface Raised {
  type: string;
  message: string;
  frames: [file: string, line: number, name: string, span: Span | null][];
  /** The name of a module that SOAR may well have, and this Python lacks. */
  missingModule?: string | null;
}

export class Simulation {
  readonly instance: Instance;
  private readonly top: PlaybookRun;
  private turn?: Turn;

  constructor(
    code: Code,
    scenario: Scenario,
    surroundings: Surroundings,
    private readonly givesHistory = false,
  ) {
    this.instance = new Instance(scenario, surroundings);
    const { inputs = {}, scope = "new" } = scenario;
    const top = new PlaybookRun(
      this.instance,
      code,
      { containerId: this.instance.records.containerId, inputs, scope },
      [],
    );
    this.top = top;
    this.instance.journal.coverageOf(code);
    if (code.kind === "playbook") {
      this.instance.playbookRuns.push({ id: top.id, name: code.name, container: top.container.id, inputs });
      startPlaybook(top);
      return;
    }
    top.block = code.name;
    top.outputs = null;
    top.openStep("enter");
    runFunction(top, code, inputs, ({ returned, exception }) => {
      top.outputs = returned ?? null;
      if (exception) top.fail(`${code.name} raised ${exception.type}.`);
    });
  }

  /** Ends the turn that Python was taking, and gives the next. Undefined when the run is over. */
  next(returned?: unknown, raised?: Raised): Instruction | undefined {
    const ended = this.turn;
    ended?.done({ returned, exception: raised && this.exceptionOf(ended, raised) });
    while (this.top.turns.length === 0 && this.instance.queue.runNext());
    this.turn = this.top.turns.shift();
    if (!this.turn) return undefined;
    const { run, block, instruction } = this.turn;
    Object.assign(run, { block, function: undefined, isInCustomFunction: instruction.do === "function" });
    this.instance.journal.coverageOf(instruction.program);
    return instruction;
  }

  /** Python has entered one of the functions of `Code.functions`. */
  enter(name: string): void {
    const run = this.runIn(name);
    if (run.function?.role !== "block") return;
    const { journal } = this.instance;
    const { blocks } = journal.coverageOf(run.code);
    if (!blocks.includes(run.block)) blocks.push(run.block);
    if (run === this.top) journal.blocks.push(run.block);
    run.closedJoins.delete(run.block);
    run.conditionsTested.delete(run.block);
    run.openStep("enter");
  }

  /** `from` is the innermost function of `Code.functions` on Python's stack. */
  call(from: string, name: string, positional: unknown[], keywords: JsonObject): unknown {
    return callApi(this.runIn(from), name, positional, keywords);
  }

  /** `stop` is why the run could not go on, if so. */
  result(stop?: CannotRun): RunResult {
    const { top, instance } = this;
    const { journal, records, mocks, queue } = instance;
    const { id } = top.container;
    const block = stop && !stop.mistake && this.turn?.run.block;
    return {
      status: stop ? "error" : top.status,
      message: stop ? `${block ? `${block}: ` : ""}${stop.message}` : top.failure,
      mistakes: stop?.mistake && [stop.mistake],
      blocks: journal.blocks,
      actions: journal.actions,
      outputs: top.outputs,
      exception: journal.exception,
      container: top.container,
      artifacts: records.artifacts.of(id),
      notes: records.notes.of(id),
      comments: records.comments.of(id).map(({ comment }) => String(comment)),
      pins: records.pins.of(id),
      lists: Object.fromEntries(records.lists),
      tasks: records.tasks.of(id),
      vault: records.vault.of(id),
      created: records.containers.all().filter((container) => container.id !== id),
      prompts: journal.prompts,
      requests: journal.requests,
      log: journal.log,
      stalled: journal.stalled,
      unmocked: journal.unmocked,
      assumed: journal.assumed,
      unused_mocks: mocks.unused(),
      parallel: queue.wasParallel,
      trace: journal.trace,
      coverage: [...journal.coverage.values()],
      ...(journal.givesUnlisted && { unlisted: { ...journal.unlisted, objects: records.objects } }),
      ...(this.givesHistory && {
        history: {
          run: top.history,
          artifacts: records.artifacts.all(),
          notes: records.notes.all(),
          comments: records.comments.all(),
        },
      }),
    };
  }

  private runIn(name: string): PlaybookRun {
    if (!this.turn) throw new CannotRun("The code called SOAR after its run had ended.");
    const { run } = this.turn;
    if (!run.isInCustomFunction && Object.hasOwn(run.code.functions, name)) {
      run.function = run.code.functions[name];
      run.block = run.function?.block ?? name;
    }
    return run;
  }

  private exceptionOf({ run, instruction: { program } }: Turn, raised: Raised): Exception {
    const { type, message } = raised;
    const frames = raised.frames.filter(([file]) => file === program.file);
    this.runIn(frames.findLast(([, , name]) => Object.hasOwn(program.functions, name))?.[2] ?? "");
    const line = frames.at(-1)?.[1] ?? null;
    const source = line === null ? "" : (program.python.split(/\r\n?|\n/)[line - 1]?.trim() ?? "");
    const exception = { type, message, block: run.block || null, line, file: program.file, source };
    this.instance.journal.exception ??= exception;
    this.instance.journal.addLog(`error: ${type}: ${message}`);
    run.entries.push({ kind: "log", level: "error", text: tracebackOf(program, frames, `${type}: ${message}`) });
    run.note({ event: "exception", ...exception, span: frames.at(-1)?.[3] ?? undefined });
    if (raised.missingModule) throw missingModule(raised.missingModule);
    if (type === "OSError" && message.includes("emscripten does not support processes"))
      throw mayNot("start a program");
    return exception;
  }
}
