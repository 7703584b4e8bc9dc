// What could not be run must not pass as if it had been.
import { hint } from "../../platform/hint.ts";
import type { Fault } from "./fault.ts";
import type { Survey } from "./survey.ts";

export function notRun(reason: string, block: string | null = null): Fault {
  const start = block ? "the runs stop here, so what follows was not tried" : "it could not be run";
  return {
    rule: "not-run",
    block,
    message: `${start}; ${reason.replace(/\.$/, "").replace(/^The /, "the ")}`,
    messageWithoutValues: hint`${start}; \`soarctl run\` says why`,
    repeats: { rules: ["missing-half", "python-syntax"] },
  };
}

export function* unfinishedRuns({ unfinished, all, program }: Survey): Generator<Fault> {
  const exception = all[0]?.run.exception;
  if (exception?.file === program.file && /^(Syntax|Indentation|Tab)Error$/.test(exception.type))
    yield { ...notRun(`it is not valid Python 3.13: ${exception.message}`), line: exception.line ?? undefined };
  if (!unfinished) return;
  const { message = "" } = unfinished;
  const [, block = "", reason = ""] = /^(\w+): (.*)/s.exec(message) ?? [];
  yield Object.hasOwn(program.functions, block)
    ? notRun(reason, block)
    : notRun(block === program.name ? reason : message);
}
