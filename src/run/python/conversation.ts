// What one run's Python says on the channel, and what it is told. It may say anything, so nothing here trusts it.
import { mebibytes } from "../../platform/limits.ts";
import { RUN_LIMITS } from "../limits.ts";
import type { Code } from "../program.ts";
import { Tuple } from "../soar/api/call.ts";
import { parsePythonJson, printPythonJson } from "../soar/python-json.ts";
import { seededRandom } from "../soar/queue.ts";
import type { Raised, Simulation } from "../soar/simulation.ts";
import { CannotRun, PythonError } from "../soar/stops.ts";
import { dictOf, listOf } from "../soar/values.ts";
import type { Bytecode, Programs } from "./programs.ts";
import { type Host, outOfMemory } from "./system.ts";

/** The clock stands still for this many readings, and then creeps, so that a loop that waits for it ends. */
const STILL_READINGS = 1000;

export class Conversation implements Host {
  readonly random = seededRandom(0);
  isOver = false;
  private outputBytes = 0;
  private clockReadings = 0;
  /** Those that this run was told to run. It gets to see no others. */
  private readonly codes = new Map<unknown, Code>();

  constructor(
    private readonly simulation: Simulation,
    private readonly programs: Programs,
    private readonly bytecode: Bytecode,
  ) {}

  now(): number {
    const { queue } = this.simulation.instance;
    this.clockReadings += 1;
    if (this.clockReadings > STILL_READINGS) queue.wait(1);
    return queue.now;
  }

  print(text: string): void {
    this.simulation.instance.journal.addLog(text.replace(/\n$/, ""));
  }

  answer(question: Buffer): Uint8Array | undefined {
    this.outputBytes += question.length;
    if (this.outputBytes > RUN_LIMITS.outputBytes)
      throw new CannotRun(`The run passed the output limit of ${mebibytes(RUN_LIMITS.outputBytes)}.`);
    const answer = this.answerTo(listOf(parsePythonJson(question.toString())));
    return answer === undefined || answer instanceof Uint8Array ? answer : Buffer.from(printPythonJson(answer));
  }

  private answerTo([topic, first, second, third, fourth]: unknown[]): unknown {
    const { simulation } = this;
    switch (topic) {
      case "call":
        return this.call(() => simulation.call(String(first), String(second), listOf(third), dictOf(fourth)));
      case "enter":
        return simulation.enter(String(first));
      case "next":
        return this.next(first, (second ?? undefined) as Raised | undefined);
      case "bytecode":
        return this.bytecode.of(
          second === undefined ? this.codeOf(first) : { file: String(first), python: String(second) },
        );
      case "source":
        return [this.codeOf(first).file, this.codeOf(first).python];
      case "lines": {
        const [ran = [], all = []] = [second, third].map((lines) => listOf(lines).map(Number));
        simulation.instance.journal.coverageOf(this.codeOf(first)).lines = { ran, all };
        return undefined;
      }
      default:
        throw new CannotRun("The code wrote to the channel that belongs to `phantom`.");
    }
  }

  private call(work: () => unknown): unknown {
    try {
      const value = work();
      if (value instanceof Tuple) return ["tuple", value.items];
      return value === undefined ? undefined : ["value", value];
    } catch (error) {
      if (error instanceof PythonError) return [error.type, error.message];
      throw error;
    }
  }

  private next(returned: unknown, raised: Raised | undefined): unknown {
    if (raised?.type === "MemoryError") throw outOfMemory();
    const instruction = this.simulation.next(returned, raised);
    this.isOver = !instruction;
    if (!instruction) return undefined;
    const program = this.programs.idOf(instruction.program);
    this.codes.set(program, instruction.program);
    return { ...instruction, program };
  }

  private codeOf(id: unknown): Code {
    const code = this.codes.get(id);
    if (!code) throw new CannotRun("The code asked for a program that is not its own.");
    return code;
  }
}
