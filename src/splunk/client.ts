// The few calls that the guard makes to Splunk's management port. All of them only read.
import * as z from "zod";
import { configFlag } from "../platform/config.ts";
import type { Variables } from "../platform/config-files.ts";
import { InputError, OutsideError } from "../platform/errors.ts";
import { HttpClient, type HttpRequest, type HttpResponse } from "../platform/http.ts";
import { shorten } from "../platform/text.ts";

export interface Connection {
  url: string;
  authorization: string;
  verifyTls: boolean;
  caFile?: string;
}

const TIMEOUT_MS = 10_000;

export const NO_CONNECTION =
  "Splunk's address or credentials are not set. Set GUARD_SPLUNK_HOST, and GUARD_SPLUNK_TOKEN or both " +
  "GUARD_SPLUNK_USERNAME and GUARD_SPLUNK_PASSWORD";

export function settingIn(variables: Variables) {
  return (name: string) => variables[`GUARD_SPLUNK_${name}`] || variables[`SPLUNK_${name}`] || undefined;
}

export function authorizationIn(variables: Variables): string | undefined {
  const [token, username, password] = ["TOKEN", "USERNAME", "PASSWORD"].map(settingIn(variables));
  if (token) return `Bearer ${token}`;
  return username && password ? `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}` : undefined;
}

export function connectionIn(variables: Variables): Connection | undefined {
  const setting = settingIn(variables);
  const [host, authorization] = [setting("HOST"), authorizationIn(variables)];
  if (!host || !authorization) return undefined;
  const url = `${setting("SCHEME") ?? "https"}://${host}:${setting("PORT") ?? 8089}`;
  if (host.includes("/") || !URL.canParse(url)) {
    throw new InputError("GUARD_SPLUNK_HOST must be a bare host name. The scheme and port have their own variables.");
  }
  const { data: verifyTls } = configFlag.safeParse(setting("VERIFY_SSL") ?? true);
  if (verifyTls === undefined) throw new InputError("GUARD_SPLUNK_VERIFY_SSL must be true or false.");
  return { url, authorization, verifyTls, caFile: setting("CA_FILE") };
}

const messages = z.object({ messages: z.array(z.object({ text: z.string() })).min(1) });
const parsed = z.object({
  commands: z.array(z.object({ command: z.string(), rawargs: z.string().optional() })).min(1),
});

/** `commands` have their macros expanded. */
export type ParserAnswer = z.output<typeof parsed> | { rejection: string };

export class SplunkClient {
  private readonly http: HttpClient;
  private parserPath = "/services/search/v2/parser";

  constructor({ url, authorization, verifyTls, caFile }: Connection) {
    this.http = new HttpClient({
      name: "Splunk",
      baseUrl: url,
      headers: { authorization },
      tls: { insecure: !verifyTls, caFile },
      timeoutMs: TIMEOUT_MS,
    });
  }

  /** The content of each entry at a path. There is at least one. */
  async entries<Content extends z.ZodType>(path: string, content: Content, signal?: AbortSignal) {
    const response = await this.http.request({ path, query: { output_mode: "json" }, signal });
    const { entry } = bodyOf(path, response, z.object({ entry: z.array(z.object({ content })).min(1) }));
    return (entry as { content: z.output<Content> }[]).map((item) => item.content);
  }

  /** `search` must open with a command. */
  async parse(search: string, signal?: AbortSignal): Promise<ParserAnswer> {
    const request: HttpRequest = {
      method: "POST",
      path: this.parserPath,
      headers: { "content-type": "application/x-www-form-urlencoded" },
      body: String(new URLSearchParams({ q: search, output_mode: "json", parse_only: "t" })),
      isRead: true,
      signal,
    };
    const response = await this.http.request(request);
    if (response.status === 404 && request.path.includes("/v2/")) {
      // Releases before 9.0.1 have only the first version.
      this.parserPath = "/services/search/parser";
      return this.parse(search, signal);
    }
    if (response.status === 400) return { rejection: messageIn(response) ?? "It gave no reason." };
    return bodyOf(request.path, response, parsed);
  }
}

function jsonIn({ body }: HttpResponse): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}

function messageIn(response: HttpResponse): string | undefined {
  const texts = messages.safeParse(jsonIn(response)).data?.messages.map(({ text }) => text);
  return texts && shorten(texts.join(" "), 500);
}

function bodyOf<Schema extends z.ZodType>(path: string, response: HttpResponse, schema: Schema): z.output<Schema> {
  if (response.status === 401) throw new OutsideError("Splunk did not accept the credentials. Check or renew them.");
  if (response.status !== 200) {
    throw new OutsideError(`Splunk answered ${response.status} for ${path}. ${messageIn(response) ?? ""}`.trim());
  }
  const { data, error } = schema.safeParse(jsonIn(response));
  if (!error) return data;
  throw new OutsideError(`The answer for ${path} is not Splunk's. Check that the port is the management port, 8089.`);
}
