// Stops work that takes too long, and words whatever else stops it.
import { createContext, Script } from "node:vm";
import { count } from "../../platform/text.ts";
import { CannotRun } from "../soar/stops.ts";

export class OutOfTime extends CannotRun {}

/** Only a script can be given a time limit that also stops WebAssembly. */
const context = createContext({});
const script = new Script("work()");

/** Setting a limit takes longer than most runs do. So work that starts within this time of another shares its limit. */
const SHARED_MILLISECONDS = 50;

/** Calls `work` again for as long as it returns true and a call would still get its time. Gives what stopped it, if anything. */
export function withTimeLimit(seconds: number, work: () => boolean): CannotRun | undefined {
  const lastStart = performance.now() + SHARED_MILLISECONDS;
  context.work = () => {
    while (work() && performance.now() < lastStart);
  };
  try {
    script.runInContext(context, { timeout: Math.ceil(seconds * 1000) + SHARED_MILLISECONDS });
    return undefined;
  } catch (error) {
    return stopOf(error, seconds);
  }
}

function stopOf(error: unknown, seconds: number): CannotRun {
  if (error instanceof CannotRun) return error;
  // It may come from another realm, so it is known by its fields.
  const { name, message, code } = Object(error);
  if (code === "ERR_SCRIPT_EXECUTION_TIMEOUT")
    return new OutOfTime(`The run passed the time limit of ${count(seconds, "second")}.`);
  if (name === "RangeError" && /call stack/.test(message))
    return new CannotRun("The code or its data nests too deeply.");
  return new CannotRun(`The simulation stopped: ${message}. If the code does nothing odd, this is a bug in soarctl.`);
}
