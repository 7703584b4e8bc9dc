import { CommanderError } from "commander";
import { describeError, ExitCode, UserError } from "../platform/errors.ts";
import { remark, survivePipes } from "./output.ts";
import { programFor } from "./program.ts";
import { setV8Flags } from "./v8-flags.ts";

export async function main(argv: string[]): Promise<void> {
  survivePipes();
  try {
    const program = await programFor(argv[0]);
    program.hook("preAction", (_program, { args }) => setV8Flags(argv[0] ?? "", args));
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
