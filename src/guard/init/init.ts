// `guard init`: checks the account, writes the guard's files and adds it to a client. Nothing is written until all is known.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { stringify } from "yaml";
import { accountName } from "../../gate/caller.ts";
import { makePrivateFolder, OWNER_ONLY, storedText } from "../../gate/store.ts";
import { readText, type Variables } from "../../platform/config-files.ts";
import { InputError, RefusedError } from "../../platform/errors.ts";
import { type FileContent, readBytes, writeFiles } from "../../platform/files.ts";
import { launchCommand } from "../../platform/mcp-clients.ts";
import type { AccountReport } from "../../splunk/account.ts";
import { readPolicy } from "../../splunk/guard-policy.ts";
import { PROFILES, type Profile, profileDocument, profilePolicy } from "../../splunk/guard-profiles.ts";
import { Backend } from "../backend.ts";
import { readBackend } from "../backend-file.ts";
import { readCredentials } from "../credentials.ts";
import { checkAccounts } from "../preflight.ts";
import { lacksMcpToken, withMcpToken } from "../splunk-server.ts";
import {
  askBackend,
  askConnection,
  askIndexes,
  askProfile,
  type InitOptions,
  type Prompter,
  unknownServer,
} from "./answers.ts";
import { ClientConfig, findClientConfig, GUARDED_SERVER } from "./client-config.ts";

const CONNECTION = /^(GUARD_)?SPLUNK_(SCHEME|HOST|PORT|VERIFY_SSL|CA_FILE|TOKEN|MCP_TOKEN|USERNAME|PASSWORD)$/;

/** Gives what is left to print. */
export async function init(options: InitOptions, prompter: Prompter): Promise<string> {
  const home = resolve(process.env.GUARD_HOME || join(homedir(), ".splunk-mcp-guard"));
  const clientPath = options.clientConfig ?? findClientConfig();
  const client =
    clientPath && (!options.print || options.backendFrom) ? new ClientConfig(resolve(clientPath)) : undefined;
  const servers = client?.servers ?? {};
  const missing = client && options.remove?.find((name) => !Object.hasOwn(servers, name));
  if (missing) throw unknownServer(missing, servers);

  // A guard that is set up already keeps its files wherever they are, unless another profile is asked for.
  const usedPolicy = options.profile ? undefined : client?.guardFile("--policy");
  const profile = await (usedPolicy ? profileIn(usedPolicy) : askProfile(options, prompter));
  const paths = {
    policy: usedPolicy ?? join(home, `policy-${profile}.yaml`),
    backend: client?.guardFile("--backend") ?? join(home, "backend.json"),
    credentials: join(home, "credentials.json"),
  };
  // splunk-mcp-guard kept its variables, secrets and all, in the client's config.
  const earlier = {
    ...(existsSync(paths.credentials) ? await readCredentials(paths.credentials) : {}),
    ...(servers[GUARDED_SERVER]?.env as Variables),
  };
  const principal =
    options.principal ?? (await prompter.ask("Your name in the audit log", earlier.GUARD_PRINCIPAL ?? accountName()));
  const variables: Variables = {
    ...Object.fromEntries(Object.entries(earlier).filter(([name]) => !CONNECTION.test(name))),
    ...(await askConnection(
      { ...options, caFile: options.caFile && resolve(options.caFile) },
      newest(earlier),
      prompter,
    )),
    GUARD_PRINCIPAL: principal,
  };
  const chosen = await askBackend(options, servers, existsSync(paths.backend), prompter);
  const indexes = await askIndexes(options, prompter);

  const own = { approval: { dir: join(home, "approvals") }, audit: { path: join(home, "guard-audit.jsonl") } };
  const policyText = stringify({ ...profileDocument(profile, indexes), ...own }, { aliasDuplicateObjects: false });
  const entry = launchCommand(["guard", "serve"], paths);
  const block = JSON.stringify({ mcpServers: { [GUARDED_SERVER]: entry } }, null, 2);
  if (options.print) return `# ${paths.policy}\n${policyText}\n# For the client's config\n${block}`;

  const keepsPolicy = existsSync(paths.policy) && !indexes;
  const { preflight } = keepsPolicy ? await readPolicy(paths.policy) : profilePolicy(profile);
  const backend = chosen ?? (await readBackend(paths.backend, { ...process.env, ...variables }));
  if (lacksMcpToken(backend, variables))
    variables.SPLUNK_MCP_TOKEN ||= (await prompter.askSecret("Encrypted token of Splunk's MCP server")) || undefined;
  if (preflight.enabled && !options.skipCheck) {
    const reached = new Backend(withMcpToken(backend, variables), variables);
    try {
      for await (const report of checkAccounts(reached, variables, preflight.refuse_if_backend_has))
        await tell(report, prompter);
    } finally {
      await reached.close();
    }
  }

  const files: FileContent[] = [{ path: paths.credentials, content: storedText({ env: variables }), mode: OWNER_ONLY }];
  const replace = async (path: string, content: string, mode?: number) => {
    if (existsSync(path) && readText(path) === content) return;
    const mayReplace =
      !existsSync(path) || path === client?.path || options.force || (await prompter.confirm(`Replace ${path}?`));
    if (!mayReplace) throw new InputError(`${path}: exists with other content. Edit it, or replace it with --force.`);
    files.push(...backupOf(path), { path, content, mode });
  };
  if (!keepsPolicy) await replace(paths.policy, policyText);
  if (chosen) await replace(paths.backend, storedText({ mcpServers: { splunk: chosen } }), OWNER_ONLY);

  const open: string[] = [];
  if (client) {
    const removed = [...(options.remove ?? [])];
    for (const name of client.bypasses(backend)) {
      if (removed.includes(name)) continue;
      const agrees = await prompter.confirm(`The server "${name}" may reach Splunk without the guard. Remove it?`);
      (agrees ? removed : open).push(name);
    }
    await replace(client.path, client.textWith(entry, removed));
  }
  makePrivateFolder(home);
  writeFiles(files);

  for (const { path } of files) prompter.tell(`Wrote ${path}`);
  for (const name of open)
    prompter.tell(`Warning: "${name}" may reach Splunk without the guard. Add --remove ${name}.`);
  prompter.tell(client ? "Restart the client to use the guard." : "Add this to your client's config:");
  return client ? "" : block;
}

async function profileIn(policyFile: string): Promise<Profile> {
  const { profile } = await readPolicy(policyFile);
  return PROFILES.find((name) => name === profile) ?? "strict";
}

/** A connection in the environment is taken whole, so that an old token never wins over a new password. */
function newest(earlier: Variables): Variables {
  const hasSecret = Object.keys(process.env).some((name) => /^(GUARD_)?SPLUNK_(TOKEN|PASSWORD)$/.test(name));
  const kept = Object.entries(earlier).filter(([name]) => !hasSecret || !/SPLUNK_(TOKEN|USERNAME|PASSWORD)/.test(name));
  return { ...Object.fromEntries(kept), ...process.env };
}

async function tell({ problem, username, roles }: AccountReport, prompter: Prompter): Promise<void> {
  if (!problem) return prompter.tell(`The account ${username} (${roles.join(", ")}) has no forbidden right.`);
  if (await prompter.confirm(`${problem}\nThe guard will not start until this is fixed. Go on?`)) return;
  throw new RefusedError(`${problem} Nothing was written; --skip-check sets the guard up all the same.`);
}

/** For the owner alone, since an earlier config may hold secrets. */
function backupOf(path: string): FileContent[] {
  if (!existsSync(path)) return [];
  const stamp = new Date()
    .toISOString()
    .replace(/[-:]|\..*/g, "")
    .replace("T", "-");
  let backup = `${path}.${stamp}.bak`;
  for (let copy = 2; existsSync(backup); copy += 1) backup = `${path}.${stamp}-${copy}.bak`;
  return [{ path: backup, content: readBytes(path), mode: OWNER_ONLY }];
}
