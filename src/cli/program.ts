import { Command } from "commander";
import { loadOperations } from "../operations/index.ts";
import { VERSION } from "../platform/version.ts";
import { addOperation, examplesHelp } from "./operation-command.ts";
import { JOBS, PLUMBING } from "./outline.ts";
import { quotesChanges } from "./secrets.ts";

/** Commands that serve or set up, and so are not operations. */
const OTHER_COMMANDS: Record<string, () => Promise<{ default: (program: Command, build: typeof programFor) => void }>> =
  {
    mcp: () => import("./commands/mcp.ts"),
    guard: () => import("./commands/guard.ts"),
    sandbox: () => import("./commands/sandbox.ts"),
    completion: () => import("./commands/completion.ts"),
  };

/** The commands that start with a word, so that start-up does not pay for the others. If none does, all of them. */
export async function programFor(word = ""): Promise<Command> {
  const program = new Command("soarctl")
    .description("Splunk SOAR playbooks as ordinary code.")
    .version(VERSION, "-V, --version", "Print the version.")
    .helpOption("-h, --help", "Print this help.")
    .configureHelp({
      subcommandTerm: (command) => command.name(),
      visibleCommands: ({ commands }) => commands.filter((command) => !PLUMBING.includes(command.name())),
    })
    .enablePositionalOptions()
    .showHelpAfterError("Add --help for the usage and examples.")
    .addHelpText("after", examplesHelp(["check playbooks", "diff --since origin/main", "soar run explain --help"]))
    .exitOverride();
  const others = Object.entries(OTHER_COMMANDS).filter(([first]) => first === word);
  const operations = await loadOperations(word);
  // Ahead of V8's flags, after which its bytecode would be refused.
  if (operations.some(quotesChanges)) await import("../gate/redact.ts");
  const isUnknown = others.length + operations.length === 0;
  for (const [, load] of isUnknown ? Object.entries(OTHER_COMMANDS) : others)
    (await load()).default(program, programFor);
  for (const operation of isUnknown ? await loadOperations() : operations) addOperation(program, operation);
  if (isUnknown) arrangeByJob(program);
  return program;
}

function arrangeByJob(program: Command): void {
  const order = JOBS.flatMap(({ commands }) => Object.keys(commands));
  (program.commands as Command[]).sort((a, b) => order.indexOf(a.name()) - order.indexOf(b.name()));
  for (const command of program.commands) {
    const job = JOBS.find(({ commands }) => command.name() in commands);
    if (job) command.helpGroup(`${job.title}:`).summary(job.commands[command.name()] as string);
  }
}
