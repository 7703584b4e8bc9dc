// What `guard init` needs to know: from a flag, else from an earlier set-up or the environment, else from the person.

import type { Variables } from "../../platform/config-files.ts";
import { InputError } from "../../platform/errors.ts";
import { didYouMean } from "../../platform/text.ts";
import { authorizationIn, settingIn } from "../../splunk/client.ts";
import { PROFILES, type Profile } from "../../splunk/guard-profiles.ts";
import { type BackendServer, serverSchema } from "../backend-file.ts";
import type { Servers } from "./client-config.ts";

export interface InitOptions {
  profile?: Profile;
  principal?: string;
  host?: string;
  port?: number;
  caFile?: string;
  insecure?: boolean;
  index?: string[];
  backendUrl?: string;
  backendFrom?: string;
  backendCommand: string[];
  clientConfig?: string;
  remove?: string[];
  skipCheck?: boolean;
  force?: boolean;
  print?: boolean;
}

/** Where there is nobody to ask, each question takes its usual answer. */
export interface Prompter {
  ask(question: string, usual?: string): Promise<string>;
  askSecret(question: string): Promise<string>;
  confirm(question: string): Promise<boolean>;
  tell(text: string): void;
}

const USUAL_BACKEND = "http://127.0.0.1:8003/mcp";

export async function askProfile({ profile }: InitOptions, prompter: Prompter): Promise<Profile> {
  const answer = profile ?? (await prompter.ask(`Profile (${PROFILES.join(", ")})`, "strict"));
  const found = PROFILES.find((name) => name === answer);
  if (!found) throw new InputError(`There is no profile "${answer}".${didYouMean(answer, PROFILES)}`);
  return found;
}

export async function askIndexes({ index }: InitOptions, prompter: Prompter): Promise<string[] | undefined> {
  const given = index?.join(",") ?? (await prompter.ask("Indexes that may be searched (empty for the profile's own)"));
  const names = given.split(/[\s,]+/).filter(Boolean);
  return names.length > 0 ? names : undefined;
}

/** Under the `SPLUNK_` names, which a backend that the guard starts reads too, so both use the account that was checked. */
export async function askConnection(options: InitOptions, known: Variables, prompter: Prompter): Promise<Variables> {
  const setting = settingIn(known);
  const host = options.host ?? (await prompter.ask("Splunk host", setting("HOST") ?? "localhost"));
  const port = options.port?.toString() ?? (await prompter.ask("Management port", setting("PORT") ?? "8089"));
  const caFile = options.caFile ?? setting("CA_FILE");
  const isSettled = caFile !== undefined || setting("VERIFY_SSL") !== undefined;
  const insecure =
    options.insecure ?? (!isSettled && (await prompter.confirm("Accept any certificate, as for a test server?")));
  let [token, username, password] = ["TOKEN", "USERNAME", "PASSWORD"].map(setting);
  if (!authorizationIn(known)) {
    token = await prompter.askSecret("Splunk REST token (empty to use a password)");
    username = token ? undefined : await prompter.ask("Splunk user", username);
    password = username && (await prompter.askSecret("Password"));
  }
  return {
    SPLUNK_SCHEME: setting("SCHEME"),
    SPLUNK_HOST: host,
    SPLUNK_PORT: port,
    SPLUNK_VERIFY_SSL: insecure ? "false" : setting("VERIFY_SSL"),
    SPLUNK_CA_FILE: caFile,
    SPLUNK_MCP_TOKEN: setting("MCP_TOKEN"),
    ...(token
      ? { SPLUNK_TOKEN: token }
      : { SPLUNK_USERNAME: username || undefined, SPLUNK_PASSWORD: password || undefined }),
  };
}

/** Undefined keeps the backend file that is there. */
export async function askBackend(
  { backendUrl, backendFrom, backendCommand }: InitOptions,
  servers: Servers,
  hasFile: boolean,
  prompter: Prompter,
): Promise<BackendServer | undefined> {
  const [command, ...args] = backendCommand;
  const given = [backendUrl, backendFrom, command].filter((choice) => choice !== undefined);
  if (given.length > 1) throw new InputError("Name the backend once: by --backend-url, --backend-from or a command.");
  if (command) return { command, args };
  if (given.length === 0 && hasFile) return undefined;

  const question = "Backend: a URL, the name of a server in the client's config, or a command";
  const answer = given[0] ?? (await prompter.ask(question, USUAL_BACKEND));
  if (Object.hasOwn(servers, answer)) {
    const fields = Object.entries(servers[answer] ?? {}).filter(([key]) => key in serverSchema.shape);
    const { data } = serverSchema.safeParse(Object.fromEntries(fields));
    if (data) return data;
    throw new InputError(`The server "${answer}" in the client's config has neither a command nor a URL.`);
  }
  if (backendFrom) throw unknownServer(backendFrom, servers);
  if (/^https?:\/\//.test(answer) && URL.canParse(answer)) return { url: answer, transport: "http" };
  if (backendUrl) throw new InputError(`--backend-url must be an address such as ${USUAL_BACKEND}.`);
  const [program, ...words] = [...answer.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
  return { command: program, args: words };
}

export function unknownServer(name: string, servers: Servers): InputError {
  return new InputError(`The client's config has no server "${name}".${didYouMean(name, Object.keys(servers))}`);
}
