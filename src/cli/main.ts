import { CommanderError } from "commander";
import { describeError, ExitCode, UserError } from "../platform/errors.ts";
import { remark, survivePipes } from "./output.ts";
import { programFor } from "./program.ts";

export async function main(argv: string[]): Promise<void> {
  survivePipes();
  try {
    const program = await programFor(argv[0]);
    await program.parseAsync(argv, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? ExitCode.ok : ExitCode.badInput;
    } else {
      remark(`soarctl: ${describeError(error)}`);
      if (process.env.SOARCTL_DEBUG) console.error(error);
      process.exitCode = error instanceof UserError ? error.exitCode : ExitCode.badInput;
    }
  }
}
