import { type Command, InvalidArgumentError, Option } from "commander";
import { NAMED_SERVERS } from "../../gate/alias.ts";
import { MODES } from "../../gate/operation.ts";
import { parsePort } from "../fields.ts";
import { examplesHelp } from "../operation-command.ts";
import type { ServeOptions } from "../serve.ts";
import { addConnectionOptions } from "../shell.ts";

const list = (text: string, earlier: string[] = []) => [
  ...earlier,
  ...text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean),
];
const choice = (flags: string, help: string, values: readonly string[]) => new Option(flags, help).choices(values);

const TRANSPORTS = ["stdio", "streamable-http"];

function parseTransport(kind: string): string {
  if (TRANSPORTS.includes(kind)) return kind;
  throw new InvalidArgumentError(
    kind === "sse"
      ? "MCP has replaced SSE. Use --transport streamable-http, and point each client at /mcp in place of /sse."
      : `Allowed choices are ${TRANSPORTS.join(", ")}.`,
  );
}

export default function addMcp(program: Command): void {
  const command = program
    .command("mcp")
    .summary("Serve the operations to AI assistants, over MCP.")
    .description(
      "Serve the operations to an AI assistant over MCP: on standard input and output, or to a team over HTTP.",
    )
    .option(
      "--workspace <dir>",
      "Keep paths inside this folder, and allow tools to write there. Without it, the current folder is read-only, and over HTTP no files are served.",
    )
    .addOption(choice("--mode <mode>", "Which tools for outside systems exist. By default, readonly.", MODES))
    .option(
      "--toolsets <names>",
      "The toolsets to serve, with commas; `default` is the short list and `all` is everything.",
      list,
    )
    .option("--enable <tools>", "Serve these tools too, if the mode has them.", list)
    .option("--disable <tools>", "Never serve these tools.", list)
    .addOption(choice("--names <server>", "Serve another server's tools, under its names.", NAMED_SERVERS))
    .option("--instructions <text>", "Add this to what the server tells each assistant.")
    .option("--list-tools", "Print the tools that would be served, and stop.")
    .option("--json", "With --list-tools, print them as tools/list does.")
    .addOption(
      choice("--transport <kind>", "How clients connect.", TRANSPORTS).default("stdio").argParser(parseTransport),
    )
    .option("--host <address>", "Over HTTP, the address to listen on. By default, 127.0.0.1.")
    .option("--port <n>", "Over HTTP, the port; 0 picks a free one. By default, 8080.", parsePort)
    .option("--tls-cert <file>", "Over HTTP, serve TLS with this PEM certificate.")
    .option("--tls-key <file>", "The certificate's key.")
    .addOption(
      choice("--auth <kind>", "Over HTTP: soarctl's tokens (the default), or each caller's own upstream credential.", [
        "token",
        "caller",
      ]),
    );
  addConnectionOptions(command)
    .addHelpText(
      "after",
      examplesHelp([
        "mcp --workspace playbooks",
        "mcp --mode full --toolsets all --list-tools",
        "mcp --transport streamable-http --mode standard",
      ]),
    )
    .action(async (options: ServeOptions) => (await import("../serve.ts")).serve(options));
}
