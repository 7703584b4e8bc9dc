// A person at a shell, as the gate sees them.
import { type Command, Option } from "commander";
import { SHELL_PERMISSIONS } from "../gate/access.ts";
import type { Caller } from "../gate/caller.ts";
import type { Frontend, Question } from "../gate/frontend.ts";
import { Gate } from "../gate/gate.ts";
import type { Governance } from "../gate/governance.ts";
import { loadOperations } from "../operations/index.ts";
import { readStream } from "../platform/files.ts";
import { whenAskedToStop } from "../platform/signals.ts";
import { Workspace } from "../platform/workspace.ts";
import { remark, showProgress } from "./output.ts";
import { quotesChanges } from "./secrets.ts";

export interface ShellOptions {
  instance?: string;
  config?: string;
  verbose?: boolean;
  yes?: boolean;
  /** Nobody but the person will read the output, or they asked to see all. */
  showSecrets?: boolean;
}

/** Time for a call that was interrupted to tidy up outside and write its audit record. */
const GRACE_MS = 5000;

/** `hidden` keeps them out of the help of a command that seldom reaches outside. */
export function addConnectionOptions(command: Command, hidden = false): Command {
  return command
    .addOption(new Option("--instance <name>", "The instance to use, by its name in the config.").hideHelp(hidden))
    .addOption(new Option("--config <file>", "A config file to trust, besides your own.").hideHelp(hidden))
    .addOption(new Option("--verbose", "Log each request on stderr, without secrets.").hideHelp(hidden));
}

export function shellOf({ instance, config, verbose, yes, showSecrets }: ShellOptions): {
  gate: Gate;
  frontend: Frontend;
  /** So far the call has read neither standard input nor an outside system. */
  isRepeatable(): boolean;
} {
  const interruption = new AbortController();
  let governance: Promise<Governance> | undefined;
  let stdin: Promise<Buffer> | undefined;
  const caller: Caller = { channel: "shell", id: "shell" };
  /** A command on local files never gets here, and so pays for none of it. */
  async function govern(): Promise<Governance> {
    const [{ governanceOf }, { accountName }] = await Promise.all([import("./host.ts"), import("../gate/caller.ts")]);
    caller.person = accountName();
    whenAskedToStop((exitCode) => {
      interruption.abort();
      process.once("exit", () => process.exit(exitCode));
      setTimeout(process.exit, GRACE_MS).unref();
    });
    return governanceOf({ instance, file: config });
  }
  const governOnce = () => {
    governance ??= govern();
    return governance;
  };
  const configAlone = async () => (await import("../platform/config.ts")).loadConfig({ instance, file: config });
  const permissions = showSecrets ? SHELL_PERMISSIONS : { ...SHELL_PERMISSIONS, hidesSecretsIn: quotesChanges };
  const gate = new Gate(permissions, caller, governOnce, loadOperations, configAlone);
  const frontend: Frontend = {
    workspace: Workspace.unconfined(process.cwd()),
    signal: interruption.signal,
    readStdin: () => {
      stdin ??= readStream(process.stdin, "standard input");
      return stdin;
    },
    remark,
    progress: showProgress,
    trace: verbose ? remark : undefined,
    ask: (question) => ask(question, yes),
  };
  return { gate, frontend, isRepeatable: () => !stdin && !governance };
}

async function ask({ lines, inPerson }: Question, yes?: boolean): Promise<boolean | undefined> {
  remark(lines.join("\n"));
  if (yes && !inPerson) return true;
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  const { createInterface } = await import("node:readline");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) =>
    terminal.once("close", () => resolve("")).question("Go ahead? [y/N] ", resolve),
  );
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
