import { resolve } from "node:path";
import * as z from "zod";
import { NAMED_SERVERS } from "../../gate/alias.ts";
import { defineOperation, MODES } from "../../gate/operation.ts";
import { CLIENTS, type Client, localConfig, remoteConfig } from "../../platform/mcp-clients.ts";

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
  names: z.enum(NAMED_SERVERS).optional().describe("The server whose tool names it serves."),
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
  shellFields: ["mode", "toolsets", "names", "workspace"],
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
    const config = url ? undefined : (await context.gate.governance()).config;
    const { mode, toolsets, names = context.gate.permissions.names, workspace } = options;
    const flags = {
      config: config?.namedFile,
      instance: config?.instance,
      mode,
      toolsets,
      names,
      workspace: workspace && resolve(workspace),
    };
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
        config: url ? remoteConfig(client, url) : localConfig(client, flags),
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
