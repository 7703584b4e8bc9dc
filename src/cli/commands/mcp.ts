import { statSync } from "node:fs";
import type { Command } from "commander";
import { Gate } from "../../gate/gate.ts";
import { loadOperations } from "../../operations/index.ts";
import { InputError } from "../../platform/errors.ts";
import { Workspace } from "../../platform/workspace.ts";
import { examplesHelp } from "../operation-command.ts";

export default function addMcp(program: Command): void {
  program
    .command("mcp")
    .description("Serve the operations to an AI assistant, over MCP on standard input and output.")
    .option(
      "--workspace <dir>",
      "Keep paths inside this folder, and allow tools to write there. Without it, the current folder is read-only.",
    )
    .addHelpText("after", examplesHelp(["mcp", "mcp --workspace playbooks"]))
    .action(async ({ workspace: folder }: { workspace?: string }) => {
      if (folder !== undefined && !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
        throw new InputError(`--workspace ${folder}: no such folder. Create it first.`);
      }
      const writeFiles = folder !== undefined;
      const { serveStdio } = await import("../../mcp/stdio.ts");
      await serveStdio({
        operations: await loadOperations(),
        gate: new Gate({ writeFiles }),
        workspace: Workspace.confinedTo(folder ?? ".", { writable: writeFiles }),
      });
    });
}
