// An MCP client's config file: where it is, which servers it has, and its text with ours among them.
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import * as z from "zod";
import { readText } from "../../platform/config-files.ts";
import { InputError } from "../../platform/errors.ts";
import type { BackendServer } from "../backend-file.ts";

export const GUARDED_SERVER = "splunk-guarded";

const servers = z.record(z.string(), z.looseObject({ env: z.record(z.string(), z.unknown()).optional() })).optional();
const documentSchema = z.looseObject({ mcpServers: servers, servers });
export type Servers = NonNullable<z.output<typeof servers>>;

/** Claude Desktop's, if it has one. */
export function findClientConfig(): string | undefined {
  const { LOCALAPPDATA = "", APPDATA = "" } = process.env;
  const packages = join(LOCALAPPDATA, "Packages");
  const stored = process.platform === "win32" && existsSync(packages) ? readdirSync(packages) : [];
  const parents = {
    win32: [
      ...stored
        .filter((name) => name.startsWith("Claude_"))
        .map((name) => join(packages, name, "LocalCache", "Roaming")),
      APPDATA,
    ],
    darwin: [join(homedir(), "Library", "Application Support")],
  }[process.platform as string] ?? [join(homedir(), ".config")];
  return parents.map((parent) => join(parent, "Claude", "claude_desktop_config.json")).find(existsSync);
}

export class ClientConfig {
  readonly servers: Servers;
  private readonly text: string;
  private readonly document: z.output<typeof documentSchema>;
  /** VS Code says `servers`. */
  private readonly key: "mcpServers" | "servers";

  constructor(readonly path: string) {
    this.text = existsSync(path) ? readText(path) : "";
    try {
      this.document = JSON.parse(this.text.trim() || "{}");
      documentSchema.parse(this.document);
    } catch {
      throw new InputError(
        `${path}: is not plain JSON with an object for each server, so it was left alone. Fix it, or use --print and add the entry yourself.`,
      );
    }
    this.key = this.document.servers && !this.document.mcpServers ? "servers" : "mcpServers";
    this.servers = this.document[this.key] ?? {};
  }

  /** The file that the guard's present entry gives for a flag, such as `--policy`. */
  guardFile(flag: string): string | undefined {
    const words = [this.servers[GUARDED_SERVER]?.args ?? []]
      .flat()
      .flatMap((word) => String(word).split(/(?<=^--\w+)=/));
    const path = words.includes(flag) ? words[words.indexOf(flag) + 1] : undefined;
    if (path === undefined || existsSync(path)) return path && resolve(path);
    if (isAbsolute(path)) return undefined;
    throw new InputError(
      `${this.path}: ${GUARDED_SERVER} has ${flag} ${path}, which is not found from here. Give its full path there, or remove that entry.`,
    );
  }

  /** The servers through which an assistant could still reach Splunk unguarded. */
  bypasses(backend: BackendServer): string[] {
    const target = ({ command, args, url }: Record<string, unknown>) => JSON.stringify([command, args ?? [], url]);
    return Object.entries(this.servers)
      .filter(([name, server]) => {
        const mentionsSplunk = /splunk(?![-_ ]?soar)/i.test(name + JSON.stringify(server));
        return name !== GUARDED_SERVER && (mentionsSplunk || target(server) === target(backend));
      })
      .map(([name]) => name);
  }

  /** Keeps the file's other keys, indentation and line ends. */
  textWith(entry: object, removed: string[]): string {
    const kept = Object.entries(this.servers).filter(([name]) => !removed.includes(name));
    const document = { ...this.document, [this.key]: { ...Object.fromEntries(kept), [GUARDED_SERVER]: entry } };
    const text = `${JSON.stringify(document, null, /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? 2)}\n`;
    return this.text.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
  }
}
