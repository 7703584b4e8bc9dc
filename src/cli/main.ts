import { Command, CommanderError } from "commander";
import { loadOperations } from "../operations/index.ts";
import { describeError, ExitCode, UserError } from "../platform/errors.ts";
import { VERSION } from "../platform/version.ts";
import { addOperation } from "./operation-command.ts";
import { remark, survivePipes } from "./output.ts";

/** Commands that serve or set up, and so are not operations. */
const OTHER_COMMANDS: Record<string, () => Promise<{ default: (program: Command) => void }>> = {
  mcp: () => import("./commands/mcp.ts"),
  guard: () => import("./commands/guard.ts"),
  sandbox: () => import("./commands/sandbox.ts"),
};

export async function main(argv: string[]): Promise<void> {
  survivePipes();
  const program = new Command("soarctl")
    .description("Splunk SOAR playbooks as ordinary code.")
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help for the usage and examples.")
    .addHelpText("after", "\nExamples:\n  soarctl check playbooks\n  soarctl show playbooks/Phishing_Triage.json")
    .exitOverride();
  try {
    await addCommands(program, argv[0] ?? "");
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

/** Loads only the command that was asked for, so that start-up does not pay for the others. */
async function addCommands(program: Command, word: string): Promise<void> {
  const others = Object.entries(OTHER_COMMANDS).filter(([first]) => first === word);
  const operations = await loadOperations(word);
  const isUnknown = others.length + operations.length === 0;
  for (const [, load] of isUnknown ? Object.entries(OTHER_COMMANDS) : others) (await load()).default(program);
  for (const operation of isUnknown ? await loadOperations() : operations) addOperation(program, operation);
}
