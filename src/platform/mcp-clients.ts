// What each MCP client needs in its config file to start soarctl, or to reach a shared server.
import { realpathSync } from "node:fs";
import { resolve } from "node:path";

export const CLIENTS = {
  "claude-desktop": { title: "Claude Desktop", file: "claude_desktop_config.json (Settings, Developer, Edit Config)" },
  "claude-code": { title: "Claude Code", file: ".mcp.json" },
  cursor: { title: "Cursor", file: ".cursor/mcp.json" },
  vscode: { title: "VS Code", file: ".vscode/mcp.json" },
};
export type Client = keyof typeof CLIENTS;

type Flags = Record<string, string | undefined>;

/** Full paths, since a desktop client has neither the shell's PATH nor its folder. */
export function launchCommand(words: string[], flags: Flags) {
  const options = Object.entries(flags).flatMap(([flag, value]) => (value ? [`--${flag}`, value] : []));
  return { command: process.execPath, args: [realpathSync(process.argv[1] as string), ...words, ...options] };
}

export function localConfig(client: Client, flags: Flags): object {
  const home = process.env.SOARCTL_HOME;
  const launch = { ...launchCommand(["mcp"], flags), env: home ? { SOARCTL_HOME: resolve(home) } : undefined };
  return client === "vscode"
    ? { servers: { soarctl: { type: "stdio", ...launch } } }
    : { mcpServers: { soarctl: launch } };
}

export function remoteConfig(client: Client, url: string): object {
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
