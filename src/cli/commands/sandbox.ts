import { type Command, InvalidArgumentError, Option } from "commander";
import { readStream } from "../../platform/files.ts";
import { Workspace } from "../../platform/workspace.ts";
import { type Served, serve } from "../../sandbox/server.ts";
import { examplesHelp } from "../operation-command.ts";
import { print, remark } from "../output.ts";

interface Options {
  port: number;
  delay: number;
  editor: "graph" | "empty";
  json?: boolean;
}

const DEFAULT_PORT = 8780;

export default function addSandbox(program: Command): void {
  program
    .command("sandbox")
    .summary("Serve a stand-in SOAR on this machine, to try every command with no server.")
    .description(
      "Serve a stand-in SOAR, Splunk and SentinelOne on loopback, and print the variables that point soarctl at them. " +
        "Playbooks really run, against made-up apps, and nothing is kept after it stops.",
    )
    .argument("[folder]", "The playbooks and custom functions to start with. By default, a bundled set.")
    .option("--port <n>", "SOAR's port; the others take the next ones. 0 picks free ports.", upTo(65_000), DEFAULT_PORT)
    .option("--delay <ms>", "Wait this long before each answer.", upTo(600_000), 0)
    .addOption(
      new Option("--editor <answer>", "What the editor's endpoint holds; instances differ.")
        .choices(["graph", "empty"])
        .default("graph"),
    )
    .option("--json", "Print the variables as one line of JSON.")
    .addHelpText("after", examplesHelp(["sandbox", "sandbox fixtures/playbooks --port 0 --delay 50"]))
    .action(start);
}

async function start(folder: string | undefined, { port, delay, editor, json }: Options): Promise<void> {
  const [{ standIns }, { contentAt }] = await Promise.all([
    import("../../sandbox/stand-ins.ts"),
    import("../../sandbox/soar/seed/content.ts"),
  ]);
  const context = {
    workspace: Workspace.unconfined(process.cwd()),
    readStdin: () => readStream(process.stdin, "standard input"),
    remark,
  };
  const content = folder === undefined ? undefined : await contentAt(folder, context);
  const servers: Served[] = [];
  const variables: Record<string, string> = {};
  try {
    for (const standIn of standIns({ content, editorHasGraph: editor === "graph" })) {
      const server = await serve(standIn.handle, { port: port && port + servers.length, delayMs: delay });
      servers.push(server);
      Object.assign(variables, standIn.environment(server.url));
      remark(`A stand-in for ${standIn.name} is at ${server.url}`);
    }
  } catch (error) {
    await Promise.all(servers.map((server) => server.close()));
    throw error;
  }
  remark("Playbooks run confined, and apps give made-up results. Nothing is kept. Stop with Ctrl+C.");
  remark("Set these in another shell, then try: soarctl soar container list\n");
  const assign = (name: string, value: string) =>
    process.platform === "win32" ? `$env:${name} = "${value}"` : `export ${name}=${value}`;
  print(
    json
      ? JSON.stringify(variables)
      : Object.entries(variables)
          .map(([name, value]) => assign(name, value))
          .join("\n"),
  );
}

function upTo(most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number up to ${most}.`);
  };
}
