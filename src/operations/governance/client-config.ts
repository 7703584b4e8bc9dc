import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { type Context, defineOperation, MODES } from "../../gate/operation.ts";

const CLIENTS = {
  "claude-desktop": { title: "Claude Desktop", file: "claude_desktop_config.json (Settings, Developer, Edit Config)" },
  "claude-code": { title: "Claude Code", file: ".mcp.json" },
  cursor: { title: "Cursor", file: ".cursor/mcp.json" },
  vscode: { title: "VS Code", file: ".vscode/mcp.json" },
};
type Client = keyof typeof CLIENTS;

const input = z.object({
  client: z
    .enum(Object.keys(CLIENTS) as Client[])
    .optional()
    .describe("By default, all of them."),
  url: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("A shared server's endpoint. Without it, the client starts its own server."),
  mode: z.enum(MODES).optional().describe("The mode of a server that the client starts."),
  toolsets: z.string().optional().describe("Its toolsets."),
  workspace: z.string().optional().describe("The folder in which it may write."),
});

export default defineOperation({
  name: "soar_generate_client_config",
  description: "Print the set-up for Claude Desktop, Claude Code, Cursor or VS Code. It holds no secret.",
  toolset: "governance",
  effect: "compute",
  byDefault: false,
  verbatim: true,
  input,
  shellFields: ["mode", "toolsets", "workspace"],
  command: {
    words: "mcp config",
    positionals: ["client"],
    examples: ["claude-code --workspace .", "vscode --url https://soarctl.example.com/mcp"],
  },
  async run(options, context) {
    const host = context.gate.caller.headers?.get("host");
    const given = options.url ?? (host && `${/^(localhost|127\.)/.test(host) ? "http" : "https"}://${host}/mcp`);
    // A URL may have been pasted with a password or a token in it.
    const url = given && new URL(given).origin + new URL(given).pathname;
    const launch = url ? undefined : await launchOf(options, context);
    const clients = options.client ? [options.client] : (Object.keys(CLIENTS) as Client[]);
    if (options.client) context.remark(`Add this to ${CLIENTS[options.client].file}.`);
    context.remark(
      url
        ? "The client takes your token from SOARCTL_TOKEN, or asks for it, or marks where it goes."
        : "The server reads its credentials from ~/.soarctl/config.yaml, or from the environment.",
    );
    return {
      clients: clients.map((client) => ({
        client,
        ...CLIENTS[client],
        config: url ? remoteConfig(client, url) : localConfig(client, launch),
      })),
    };
  },
  text: ({ clients }, style) =>
    clients
      .map(
        ({ title, file, config }) =>
          (clients.length > 1 ? `${style.bold(title)}: ${file}\n` : "") + JSON.stringify(config, null, 2),
      )
      .join("\n\n"),
});

/** Full paths, since a desktop client has neither the shell's PATH nor its folder. */
async function launchOf({ mode, toolsets, workspace }: z.output<typeof input>, { gate }: Context) {
  const { instance, namedFile } = (await gate.governance()).config;
  const flags = Object.entries({
    config: namedFile,
    instance,
    mode,
    toolsets,
    workspace: workspace && resolve(workspace),
  });
  const args = [
    realpathSync(process.argv[1] as string),
    "mcp",
    ...flags.flatMap(([flag, value]) => (value ? [`--${flag}`, value] : [])),
  ];
  const { SOARCTL_HOME } = process.env;
  return { command: process.execPath, args, env: SOARCTL_HOME ? { SOARCTL_HOME: resolve(SOARCTL_HOME) } : undefined };
}

function localConfig(client: Client, launch: object | undefined): object {
  return client === "vscode"
    ? { servers: { soarctl: { type: "stdio", ...launch } } }
    : { mcpServers: { soarctl: launch } };
}

function remoteConfig(client: Client, url: string): object {
  const headers = (variable: string) => ({ Authorization: `Bearer \${${variable}}` });
  switch (client) {
    case "claude-code":
      return { mcpServers: { soarctl: { type: "http", url, headers: headers("SOARCTL_TOKEN") } } };
    case "cursor":
      return { mcpServers: { soarctl: { url, headers: headers("env:SOARCTL_TOKEN") } } };
    case "vscode":
      return {
        inputs: [{ type: "promptString", id: "soarctl-token", description: "Your soarctl token", password: true }],
        servers: { soarctl: { type: "http", url, headers: headers("input:soarctl-token") } },
      };
    case "claude-desktop": {
      // Its config file starts local programs only, so a bridge carries the requests.
      const bridge = ["npx", "-y", "mcp-remote", url, "--header", `ph-auth-token:\${SOARCTL_TOKEN}`];
      // On Windows npx is a batch file, which only a shell can start.
      const [command, ...args] = process.platform === "win32" ? ["cmd", "/c", ...bridge] : bridge;
      return { mcpServers: { soarctl: { command, args, env: { SOARCTL_TOKEN: "YOUR-TOKEN-HERE" } } } };
    }
  }
}
