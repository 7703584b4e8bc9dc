import { Command } from "commander";
import { loadOperations } from "../operations/index.ts";
import { VERSION } from "../platform/version.ts";
import { addOperation, examplesHelp } from "./operation-command.ts";

/** Commands that serve or set up, and so are not operations. */
const OTHER_COMMANDS: Record<string, () => Promise<{ default: (program: Command) => void }>> = {
  mcp: () => import("./commands/mcp.ts"),
  guard: () => import("./commands/guard.ts"),
  sandbox: () => import("./commands/sandbox.ts"),
};

/** The commands that start with a word, so that start-up does not pay for the others. If none does, all of them. */
export async function programFor(word = ""): Promise<Command> {
  const program = new Command("soarctl")
    .description("Splunk SOAR playbooks as ordinary code.")
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help for the usage and examples.")
    .addHelpText("after", examplesHelp(["check playbooks", "show playbooks/Phishing_Triage.json"]))
    .exitOverride();
  const others = Object.entries(OTHER_COMMANDS).filter(([first]) => first === word);
  const operations = await loadOperations(word);
  const isUnknown = others.length + operations.length === 0;
  for (const [, load] of isUnknown ? Object.entries(OTHER_COMMANDS) : others) (await load()).default(program);
  for (const operation of isUnknown ? await loadOperations() : operations) addOperation(program, operation);
  return program;
}
