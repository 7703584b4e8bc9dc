// The confined process. It runs one job after another, each on a fresh copy of Python's memory.
import { readFileSync } from "node:fs";
import { createContext, Script } from "node:vm";
import { crc32 } from "node:zlib";
import { count } from "../../platform/text.ts";
import type { Job } from "../messages.ts";
import type { Answer } from "../scenario.ts";
import { Simulation } from "../soar/simulation.ts";
import { CannotRun } from "../soar/stops.ts";
import { Conversation } from "./conversation.ts";
import { Interpreter, Pyodide } from "./interpreter.ts";
import { Pipe } from "./pipe.ts";
import { Bytecode, Programs, type Source } from "./programs.ts";
import { packSnapshot, type Snapshot, unpackSnapshot } from "./snapshot.ts";

const [, ownFile = "", pyodideFolder = "", snapshotFile] = process.argv;
const pipe = new Pipe();
const programs = new Programs(pipe);
const bytecode = new Bytecode();

async function serve(): Promise<never> {
  const pyodide = new Pyodide(pyodideFolder);
  let interpreter = await Interpreter.start(pyodide);
  const build = crc32(pyodide.library, crc32(readFileSync(ownFile)));
  const cached = snapshotFile === undefined ? undefined : unpackSnapshot(readFileSync(snapshotFile), build);
  const snapshot = cached ?? interpreter.boot();
  pipe.send({ ready: { snapshot: cached ? undefined : packSnapshot(snapshot, build).toString("base64") } });

  const { packages } = pipe.receive() as { packages: Record<string, string> };
  interpreter.install(packages);
  for (;;) {
    const job = pipe.nextJob();
    for (const source of [...bytecode.due.splice(0), undefined]) {
      if (interpreter.isSpoilt) interpreter = (await Interpreter.start(pyodide)).install(packages);
      if (source) precompile(source, interpreter, snapshot, job.seconds);
    }
    pipe.send(run(job, interpreter, snapshot));
  }
}

function precompile(source: Source, interpreter: Interpreter, snapshot: Snapshot, seconds: number): void {
  let hasSource = false;
  const answer = (said: Buffer) => {
    if (hasSource) return void bytecode.keep(source, Uint8Array.from(said));
    hasSource = true;
    return Buffer.from(JSON.stringify([source.file, source.python]));
  };
  // What cannot be compiled here is compiled again by its run, which reports why not.
  stopOf(seconds, () =>
    interpreter.run("_code.precompile()", snapshot, { answer, print() {}, now: () => 0, random: () => 0 }),
  );
}

function run({ program, scenario, seconds, countsLines, asks }: Job, interpreter: Interpreter, snapshot: Snapshot) {
  const simulation = new Simulation(programs.receive(program), scenario, {
    callee: (caller, kind, reference) => programs.callee(caller, kind, reference),
    answer: (action) => (asks ? (pipe.ask({ action }) as Answer | undefined) : undefined),
    writeFile: (path, content) => interpreter.writeFile(path, content),
  });
  const conversation = new Conversation(simulation, programs, bytecode);
  const stop = stopOf(seconds, () => {
    interpreter.run(`_engine.run(${countsLines ? "True" : "False"})`, snapshot, conversation);
    if (!conversation.isOver) throw new CannotRun("The code broke the Python that runs it.");
  });
  return { result: simulation.result(stop) };
}

/** Only a script can be given a time limit that also stops WebAssembly. */
const timer = { context: createContext({}), script: new Script("work()") };

/** Does some work, and says what stopped it, if anything. */
function stopOf(seconds: number, work: () => void): CannotRun | undefined {
  try {
    timer.context.work = work;
    timer.script.runInContext(timer.context, { timeout: Math.ceil(seconds * 1000) });
    return undefined;
  } catch (error) {
    if (error instanceof CannotRun) return error;
    const { name, message, code } = Object(error);
    if (code === "ERR_SCRIPT_EXECUTION_TIMEOUT")
      return new CannotRun(`The run passed the time limit of ${count(seconds, "second")}.`);
    if (name === "RangeError" && /call stack/.test(message))
      return new CannotRun("The code or its data nests too deeply.");
    return new CannotRun(`The simulation stopped: ${message}. If the code does nothing odd, this is a bug in soarctl.`);
  }
}

serve().catch((error) => pipe.send({ bug: String(error?.stack ?? error?.message ?? error) }));
