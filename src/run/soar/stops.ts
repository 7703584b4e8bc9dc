// The two ways in which a call from Python does not return.
import type { Mistake } from "../../author/mistakes.ts";

/** An exception that SOAR would raise in the playbook's code, which may catch it. */
export class PythonError extends Error {
  constructor(
    readonly type: "TypeError" | "ValueError" | "RuntimeError",
    message: string,
  ) {
    super(message);
  }
}

/** Ends the run as an `error`. No Python can catch it. */
export class CannotRun extends Error {
  constructor(
    message: string,
    readonly mistake?: Mistake,
  ) {
    super(message);
  }
}

export function missingModule(name: string): CannotRun {
  return new CannotRun(
    `The module ${name} is not here. If it is pure Python, put it in the folder that the setting run.packages names.`,
  );
}

export function mayNot(what: string): CannotRun {
  return new CannotRun(`Code that runs offline may not ${what}.`);
}
