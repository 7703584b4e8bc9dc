// Runs scenarios, of any number of playbooks, in one confined process.
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";
import { describeError } from "../platform/errors.ts";
import { startConfinedProcess } from "./confined-process.ts";
import { RUN_LIMITS } from "./limits.ts";
import type { FromProcess, Question, SentProgram, ToProcess } from "./messages.ts";
import { readPackages } from "./packages.ts";
import type { Program } from "./program.ts";
import { notRun, type RunResult } from "./result.ts";
import type { Answer, Scenario } from "./scenario.ts";
import { cacheSnapshot } from "./snapshot-cache.ts";
import type { ActionQuestion } from "./soar/instance.ts";

export interface RunOptions {
  /** The time limit. */
  seconds?: number;
  /** Record which lines ran, in `coverage`. */
  lines?: boolean;
  /** Give what SOAR would have on record, in `history`. */
  history?: boolean;
  /** It is one of many that try scenarios on this program, so it may take fewer steps, and its code is kept at once. */
  isTrial?: boolean;
  /** Give what else reached the outside, in `unlisted`. It must not be shown. A trial always gives it. */
  unlisted?: boolean;
  /** Answers an action that no mock does. Undefined leaves it unmocked. */
  answer?(question: ActionQuestion): Answer | undefined | Promise<Answer | undefined>;
}

interface Pending {
  program: Program;
  scenario: Scenario;
  options: RunOptions;
  resolve(result: RunResult): void;
  reject(error: unknown): void;
}

/** How many jobs the process has in hand, so that it never waits for the next. */
const JOBS_AHEAD = 32;
/** The process keeps its own time limit. This much later it is taken to hang. */
const GRACE_SECONDS = 20;

/**
 * Python starts as the runner is made, so make it early, and `close` it. Runs are taken in the order of the calls.
 * Call `run` for many before awaiting any: the process then works while this one reads files.
 */
export class Runner {
  private process?: ChildProcessWithoutNullStreams;
  private isReady = false;
  private packages?: Record<string, string>;
  private readonly waiting: Pending[] = [];
  private readonly sent: Pending[] = [];
  private programs: Program[] = [];
  private ids = new Map<Program, number>();
  private watchdog?: NodeJS.Timeout;

  constructor() {
    this.start();
  }

  /** Names the folder of the setting `run.packages`. Call it before the first run. */
  usePackages(folder: string | undefined): void {
    this.packages = readPackages(folder);
  }

  /** Whatever the playbook or the scenario does wrong is in the result. It rejects only for a fault of ours, or on `close`. */
  async run(program: Program, scenario: Scenario, options: RunOptions = {}): Promise<RunResult> {
    const result = await new Promise<RunResult>((resolve, reject) => {
      this.waiting.push({ program, scenario, options, resolve, reject });
      this.sendJobs();
    });
    if (result.status === "error" || (result.unused_mocks.length === 0 && !Array.isArray(scenario.order)))
      return result;
    const mistakes = (await import("./scenario-names.ts")).strayNames(program, scenario, result);
    const message = mistakes.map(({ path, message }) => `${path.join(".")}: ${message}`).join("\n");
    return mistakes.length === 0 ? result : { ...result, status: "error", message, mistakes };
  }

  close(reason: unknown = new Error("the runner was closed")): void {
    this.stop();
    for (const { reject } of [...this.sent.splice(0), ...this.waiting.splice(0)]) reject(reason);
  }

  private start(): void {
    const started = startConfinedProcess();
    Object.assign(this, { process: started, isReady: false, programs: [], ids: new Map() });
    const ifCurrent =
      <Value>(handle: (value: Value) => void) =>
      (value: Value) => {
        if (this.process === started) handle(value);
      };
    let complaints = "";
    started.stderr.on("data", (chunk) => {
      complaints = (complaints + chunk).slice(0, 2000);
    });
    // Its end is dealt with below.
    started.stdin.on("error", () => {});
    started.on(
      "error",
      ifCurrent((error) => this.close(error)),
    );
    started.on(
      "close",
      ifCurrent(() => this.ended(complaints)),
    );
    createInterface({ input: started.stdout }).on(
      "line",
      ifCurrent((line) => this.receive(line)),
    );
  }

  private stop(): void {
    clearTimeout(this.watchdog);
    this.process?.kill("SIGKILL");
    this.process = undefined;
  }

  /** The run in hand ended the process. The others get a new one. */
  private ended(complaints: string): void {
    if (!this.isReady) {
      this.close(new Error(`Python did not start: ${complaints}`));
      return;
    }
    const cause = /memory/i.test(complaints) ? "passed the memory limit" : "ended the process that ran it";
    this.sent.shift()?.resolve(notRun(`The run ${cause}.`));
    this.restart();
  }

  private restart(): void {
    this.stop();
    this.waiting.unshift(...this.sent.splice(0));
    this.sendJobs();
  }

  private receive(line: string): void {
    // A process that is killed may leave half a line.
    if (!line.endsWith("}")) return;
    const message: FromProcess = JSON.parse(line);
    if ("result" in message) {
      this.sent.shift()?.resolve(message.result);
      if (message.isLast) this.restart();
      else this.sendJobs();
      this.watch();
    } else if ("ready" in message) {
      if (message.ready.snapshot && !this.isReady) cacheSnapshot(Buffer.from(message.ready.snapshot, "base64"));
      this.isReady = true;
      this.watch();
    } else if ("bug" in message) this.close(new Error(message.bug));
    else void this.reply(message);
  }

  private async reply(question: Question): Promise<void> {
    const asker = this.process;
    let message: ToProcess;
    try {
      if ("callee" in question) {
        const { caller, kind, reference } = question.callee;
        const callee = this.programs[caller]?.callee(kind, reference);
        message = { reply: callee ? this.asSent(callee) : null };
      } else message = { reply: (await this.sent[0]?.options.answer?.(question.action)) ?? null };
    } catch (error) {
      message = { refusal: describeError(error) };
    }
    if (this.process === asker) this.send(message);
  }

  private sendJobs(): void {
    if (this.waiting.length === 0) return;
    if (!this.process) this.start();
    if (this.programs.length === 0) this.send({ packages: this.packages ?? {} });
    for (const pending of this.waiting.splice(0, JOBS_AHEAD - this.sent.length)) {
      const { program, scenario, options } = pending;
      const { seconds = RUN_LIMITS.seconds, lines = false, history, isTrial, unlisted = isTrial, answer } = options;
      this.send({
        job: {
          program: this.asSent(program),
          scenario,
          seconds,
          countsLines: lines,
          asks: !!answer,
          history,
          isTrial,
          unlisted,
        },
      });
      if (this.sent.push(pending) === 1) this.watch();
    }
  }

  private watch(): void {
    clearTimeout(this.watchdog);
    const [current] = this.sent;
    if (!current || !this.isReady) return;
    const seconds = 2 * (current.options.seconds ?? RUN_LIMITS.seconds) + GRACE_SECONDS;
    this.watchdog = setTimeout(() => this.process?.kill("SIGKILL"), seconds * 1000);
  }

  private asSent(program: Program): SentProgram {
    const known = this.ids.get(program);
    if (known !== undefined) return { id: known };
    const id = this.programs.push(program) - 1;
    this.ids.set(program, id);
    const { kind, name, file, python, functions } = program;
    return { id, code: { kind, name, file, python, functions } };
  }

  private send(message: ToProcess): void {
    this.process?.stdin.write(`${JSON.stringify(message)}\n`);
  }
}
