import { type Command, Option } from "commander";
import type { InitOptions } from "../../guard/init/answers.ts";
import { InputError } from "../../platform/errors.ts";
import { readPolicy } from "../../splunk/guard-policy.ts";
import { PROFILES } from "../../splunk/guard-profiles.ts";
import { parsePort } from "../fields.ts";
import { examplesHelp } from "../operation-command.ts";
import { print, remark } from "../output.ts";

interface ServeFlags {
  policy?: string;
  backend?: string;
  credentials?: string;
  transport: string;
  host: string;
  port: number;
  tlsCert?: string;
  tlsKey?: string;
  skipPreflight?: boolean;
  printPolicy?: boolean;
}

const SERVE = "guard serve --policy fixtures/guard/policy.yaml --backend fixtures/guard/backend.json";
const INIT = "guard init --print --profile strict --index main";

export default function addGuard(program: Command): void {
  const guard = program
    .command("guard")
    .description("Put a least-privilege proxy in front of a Splunk MCP server.")
    .addHelpText("after", examplesHelp([INIT, 'guard check --index main -- "index=main | delete"', SERVE]));

  guard
    .command("serve", { isDefault: true })
    .description("Run the proxy.")
    .option("--policy <file>", "The policy, in YAML.")
    .option("--backend <file>", "The server to guard, as an mcpServers object in JSON.")
    .option("--credentials <file>", "The Splunk connection that `guard init` saved. Default: GUARD_SPLUNK_* variables.")
    .addOption(new Option("--transport <kind>", "How clients connect.").choices(["stdio", "http"]).default("stdio"))
    .option("--host <address>", "For HTTP.", "127.0.0.1")
    .option("--port <n>", "For HTTP.", parsePort, 8010)
    .option("--tls-cert <file>", "Serve HTTPS with this certificate.")
    .option("--tls-key <file>", "Its key.")
    .option("--skip-preflight", "Start without checking the Splunk account. This is audited.")
    .option("--print-policy", "Print the policy with its defaults filled in, and stop.")
    .addHelpText("after", examplesHelp([SERVE, `${SERVE} --transport http`]))
    .action(serve);

  const gather = (value: string, earlier: string[] = []) => [...earlier, value];
  guard
    .command("init")
    .summary("Set the guard up, and add it to an MCP client.")
    .description(
      "Check the Splunk account, write the guard's files and add it to an MCP client. On a terminal it asks for what " +
        "the flags leave out. The secret comes from GUARD_SPLUNK_TOKEN, or GUARD_SPLUNK_USERNAME and GUARD_SPLUNK_PASSWORD. " +
        "Splunk's own MCP server also needs its encrypted token, in GUARD_SPLUNK_MCP_TOKEN.",
    )
    .argument("[backend-command...]", "The command that starts the backend, after --.")
    .addOption(new Option("--profile <name>", "Default: strict.").choices(PROFILES))
    .option("--index <name>", "An index that may be searched. (repeatable)", gather)
    .option("--principal <name>", "Your name in the audit log.")
    .option("--host <name>", "Splunk's host. Default: localhost.")
    .option("--port <n>", "Its management port. Default: 8089.", parsePort)
    .option("--ca-file <file>", "Trust this certificate authority for it.")
    .option("--insecure", "Accept any certificate from it.")
    .option("--backend-url <url>", "The backend's address.")
    .option("--backend-from <name>", "Take the backend from this server in the client's config.")
    .option("--client-config <file>", "Default: Claude Desktop's, if there is one.")
    .option("--remove <name>", "Remove this server from the client's config. (repeatable)", gather)
    .option("--skip-check", "Do not check the Splunk account.")
    .option("--force", "Replace a policy or backend file that differs, after backing it up.")
    .option("--print", "Print the policy and the client's entry, and change nothing.")
    .addHelpText(
      "after",
      examplesHelp(["guard init", INIT, "guard init --index main --backend-from splunk --remove splunk"]),
    )
    .action(async (backendCommand: string[], flags: Omit<InitOptions, "backendCommand">) => {
      const [{ init }, { terminalPrompter }] = await Promise.all([
        import("../../guard/init/init.ts"),
        import("../../guard/init/prompter.ts"),
      ]);
      print(await init({ ...flags, backendCommand }, terminalPrompter(remark)));
    });
}

async function serve({
  backend,
  transport,
  host,
  port,
  tlsCert: cert,
  tlsKey: key,
  ...flags
}: ServeFlags): Promise<void> {
  if (!flags.policy) throw new InputError("Name the policy with --policy FILE. `soarctl guard init` writes one.");
  const policy = await readPolicy(flags.policy);
  if (flags.printPolicy) return print(JSON.stringify(policy, null, 2));
  if (!backend) throw new InputError("Name the server to guard with --backend FILE.");
  if (!cert !== !key) throw new InputError("Give --tls-cert and --tls-key together.");
  const http = transport === "http" ? { host, port, tls: cert && key ? { cert, key } : undefined } : undefined;
  const { serveGuard } = await import("../../guard/serve.ts");
  await serveGuard(policy, { ...flags, backend, http }, remark);
}
