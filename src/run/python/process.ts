// The confined process. It runs one job after another, each on a fresh copy of Python's memory.
import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { RUN_LIMITS } from "../limits.ts";
import type { Job } from "../messages.ts";
import type { Answer } from "../scenario.ts";
import type { Surroundings } from "../soar/instance.ts";
import { Simulation } from "../soar/simulation.ts";
import { CannotRun } from "../soar/stops.ts";
import { Conversation } from "./conversation.ts";
import { Interpreter, NO_HOST, Pyodide } from "./interpreter.ts";
import { Pipe } from "./pipe.ts";
import { Bytecode, Programs, type Source } from "./programs.ts";
import { packSnapshot, type Snapshot, unpackSnapshot } from "./snapshot.ts";
import { OutOfTime, withTimeLimit } from "./time-limit.ts";

const [, ownFile = "", pyodideFolder = "", snapshotFile] = process.argv;
const pipe = new Pipe();
const programs = new Programs(pipe);
const bytecode = new Bytecode();

async function serve(): Promise<never> {
  const pyodide = new Pyodide(pyodideFolder);
  let interpreter = await Interpreter.start(pyodide);
  const build = crc32(pyodide.library, crc32(readFileSync(ownFile)));
  const cached = readSnapshot(build);
  const snapshot = cached ?? interpreter.boot();
  pipe.send({ ready: { snapshot: cached ? undefined : packSnapshot(snapshot, build).toString("base64") } });

  const { packages } = pipe.receive() as { packages: Record<string, string> };
  interpreter.install(packages);
  for (;;) {
    const { seconds } = expected(pipe.awaitJob());
    if (interpreter.isSpoilt) interpreter = (await Interpreter.start(pyodide)).install(packages);
    const source = bytecode.due.pop();
    // What cannot be compiled here is compiled again by its run, which reports why not.
    if (source) withTimeLimit(seconds, () => precompile(source, interpreter, snapshot));
    else runJobs(seconds, interpreter, snapshot);
  }
}

/** The cache only saves time. Another program may hold the file, or it may be on a share that Node's permissions do not cover. */
function readSnapshot(build: number): Snapshot | undefined {
  try {
    return snapshotFile === undefined ? undefined : unpackSnapshot(readFileSync(snapshotFile), build);
  } catch {
    return undefined;
  }
}

function expected(job: Job): Job {
  if (job.isTrial) bytecode.expect(programs.receive(job.program));
  return job;
}

function precompile(source: Source, interpreter: Interpreter, snapshot: Snapshot): false {
  let hasSource = false;
  const answer = (said: Buffer) => {
    if (hasSource) return void bytecode.keep(source, Uint8Array.from(said));
    hasSource = true;
    return Buffer.from(JSON.stringify([source.file, source.python]));
  };
  interpreter.run("_code.precompile()", snapshot, { ...NO_HOST, answer });
  return false;
}

/** Runs the next job, and those behind it that can share its time limit. */
function runJobs(seconds: number, interpreter: Interpreter, snapshot: Snapshot): void {
  let running: Simulation | undefined;
  const stop = withTimeLimit(seconds, () => {
    const job = pipe.jobs.shift() as Job;
    running = simulationOf(job, interpreter);
    const conversation = new Conversation(running, programs, bytecode);
    interpreter.run(`_engine.run(${job.countsLines ? "True" : "False"})`, snapshot, conversation);
    if (!conversation.isOver) throw new CannotRun("The code broke the Python that runs it.");
    const result = running.result();
    running = undefined;
    pipe.send({ result });
    const next = pipe.jobAtHand();
    return !!next && expected(next).seconds === seconds && !interpreter.isSpoilt && bytecode.due.length === 0;
  });
  // With no run in hand, a result may be half written, so the runner has to start afresh.
  if (stop && !running) process.exit(1);
  if (running) pipe.send({ result: running.result(stop), isLast: stop instanceof OutOfTime });
}

function simulationOf(
  { program, scenario, asks, history, isTrial, unlisted }: Job,
  interpreter: Interpreter,
): Simulation {
  const surroundings: Surroundings = {
    callee: (caller, kind, reference) => programs.callee(caller, kind, reference),
    answer: (action) => (asks ? (pipe.ask({ action }) as Answer | undefined) : undefined),
    writeFile: (path, content) => interpreter.writeFile(path, content),
  };
  const simulation = new Simulation(programs.receive(program), scenario, surroundings, history);
  if (isTrial) simulation.instance.journal.mostEvents = RUN_LIMITS.trialEvents;
  simulation.instance.journal.givesUnlisted = unlisted === true;
  return simulation;
}

serve().catch((error) => pipe.send({ bug: String(error?.stack ?? error?.message ?? error) }));
