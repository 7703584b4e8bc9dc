import { CommanderError } from "commander";
import { describeError, ExitCode, exitCodeOf } from "../platform/errors.ts";
import { remark, survivePipes } from "./output.ts";
import { programFor } from "./program.ts";
import { setV8Flags } from "./v8-flags.ts";

export async function main(argv: string[]): Promise<void> {
  survivePipes();
  // Node sends unhandled rejections here too.
  process.on("uncaughtException", (error) => process.exit(report(error)));
  try {
    const program = await programFor(argv[0]);
    if (argv[0] === "mcp") (await import("./ruff-apart.ts")).runRuffApart();
    program.hook("preAction", (_program, { args }) => setV8Flags(argv[0] ?? "", args));
    await program.parseAsync(argv, { from: "user" });
  } catch (error) {
    process.exitCode = report(error);
  }
}

function report(error: unknown): ExitCode {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? ExitCode.ok : ExitCode.badInput;
  const exitCode = exitCodeOf(error);
  remark(`soarctl: ${describeError(error)}`);
  if (process.env.SOARCTL_DEBUG) console.error(error);
  else if (exitCode === ExitCode.bug)
    remark("Run it again with SOARCTL_DEBUG=1 for a stack trace to put in the report.");
  return exitCode;
}
