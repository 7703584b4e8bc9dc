// Starts the MCP server from its flags and the config. A flag beats the config.
import { statSync } from "node:fs";
import { modeOf, namesOfToolset, toolFilterOf } from "../gate/access.ts";
import { type Caller, stdioCaller } from "../gate/caller.ts";
import type { Governance } from "../gate/governance.ts";
import { isLocal, type Mode, type OperationInfo, summaryOf } from "../gate/operation.ts";
import { foundMode } from "../gate/settings.ts";
import { Service } from "../mcp/server.ts";
import { loadOperations } from "../operations/index.ts";
import { homeFolder } from "../platform/config-files.ts";
import { InputError } from "../platform/errors.ts";
import { table } from "../platform/terminal.ts";
import { count, didYouMean } from "../platform/text.ts";
import { Workspace } from "../platform/workspace.ts";
import { SOAR_SETTINGS } from "../soar/settings.ts";
import { governanceOf, HOST } from "./host.ts";
import { print, remark } from "./output.ts";
import type { HttpFlags } from "./serve-http.ts";
import type { ShellOptions } from "./shell.ts";

export interface ServeOptions extends ShellOptions, HttpFlags {
  workspace?: string;
  mode?: Mode;
  toolsets?: string[];
  enable?: string[];
  disable?: string[];
  names?: string;
  instructions?: string;
  listTools?: boolean;
  json?: boolean;
  transport: "stdio" | "streamable-http";
}

export async function serve(options: ServeOptions): Promise<void> {
  refuseBadFlags(options);
  const overHttp = options.transport !== "stdio";
  const governance = await governanceOf({ instance: options.instance, file: options.config, ignoreFound: overHttp });
  const service = await serviceOf(options, governance);
  if (options.listTools)
    return listTools(service, overHttp ? { channel: "http", id: "", principal: "human" } : stdioCaller(), options);
  if (overHttp) return (await import("./serve-http.ts")).serveOverHttp(options, governance, service);
  const { serveStdio } = await import("../mcp/stdio.ts");
  serveStdio((era) => service.createServer(stdioCaller(), era));
}

function refuseBadFlags({ workspace, transport, host, port, auth, tlsCert, tlsKey }: ServeOptions): void {
  if (workspace !== undefined && !statSync(workspace, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`--workspace ${workspace}: no such folder. Create it first.`);
  if (transport === "stdio" && (host ?? port ?? auth ?? tlsCert ?? tlsKey) !== undefined)
    throw new InputError("--host, --port, --auth and the TLS options need --transport streamable-http.");
  if (!tlsCert !== !tlsKey) throw new InputError("Give both --tls-cert and --tls-key.");
  if (auth === "caller" && workspace !== undefined)
    throw new InputError(
      "--auth caller lets in anyone who names a credential, so it serves no files. Drop --workspace, or use tokens.",
    );
}

async function serviceOf(options: ServeOptions, governance: Governance): Promise<Service> {
  const { settings, config } = governance;
  const operations = await loadOperations();
  const aliases = options.names ? await HOST.aliases() : undefined;
  const mode = options.mode ?? settings.mode ?? "readonly";
  if (!options.mode && !settings.mode && (foundMode(config) ?? mode) !== mode)
    governance.warn(
      `A file that is merely found in this folder cannot raise the mode. To do that, add --mode ${foundMode(config)}.`,
    );

  const ours = (name: string) => aliases?.find((alias) => alias.name === name)?.operation ?? name;
  const servesOnlyConsoles = options.auth === "caller" && !aliases && !config.read(SOAR_SETTINGS).url;
  const choice = {
    toolsets: options.toolsets ?? settings.toolsets ?? (servesOnlyConsoles ? ["sentinelone"] : undefined),
    enable: [...(options.enable ?? []), ...(settings.enable ?? [])].map(ours),
    disable: [...(options.disable ?? []), ...(settings.disable ?? [])].map(ours),
  };
  refuseUnknown("toolset", choice.toolsets ?? [], ["default", ...new Set(operations.flatMap(namesOfToolset))]);
  refuseUnknown(
    "tool",
    [...choice.enable, ...choice.disable, ...settings.agent_read_exceptions],
    operations.map(({ name }) => name),
  );

  // Whoever names a mode, or asks for another server's names, expects that server's whole set.
  const isAlsoDefault = ({ name }: OperationInfo) =>
    aliases !== undefined || ((options.mode ?? settings.mode) !== undefined && name.startsWith("soar_"));
  const files = options.workspace !== undefined ? "write" : options.transport === "stdio" ? "read" : "none";
  const root = options.workspace ?? ".";
  const own = [
    homeFolder(),
    settings.approvals_dir,
    settings.audit_file,
    `${settings.audit_file}.lock`,
    governance.policy.path,
    ...config.trustedFiles,
  ];
  return new Service({
    operations,
    aliases,
    governance,
    permissions: {
      mode,
      files,
      names: options.names,
      isChosen: toolFilterOf(choice, isAlsoDefault),
      agentReads: settings.agent_read_exceptions,
      runsCodeOverHttp: settings.run_code_over_http,
    },
    workspace: Workspace.confinedTo(root, { writable: files === "write", except: files === "none" ? [root] : own }),
    instructions: options.instructions ?? settings.instructions,
    trace: options.verbose ? remark : undefined,
  });
}

function refuseUnknown(noun: string, given: string[], known: string[]): void {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const next =
    noun === "toolset"
      ? ` There are: ${known.join(", ")}.`
      : " See `soarctl mcp --mode full --toolsets all --list-tools`.";
  throw new InputError(`There is no ${noun} "${unknown}".${didYouMean(unknown, known) || next}`);
}

function listTools(service: Service, caller: Caller, { json }: ServeOptions): void {
  if (json) {
    print(JSON.stringify({ tools: service.tools(caller) }, null, 2));
    return;
  }
  const rows = service
    .available(caller)
    .map(({ name, operation }) => [
      name,
      operation.toolset,
      isLocal(operation) ? "any mode" : modeOf(operation),
      summaryOf(operation),
    ]);
  print(table(rows).join("\n"));
  remark(count(rows.length, "tool"));
}
