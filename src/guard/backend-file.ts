// The backend file: an ordinary `mcpServers` object with one server in it.
import * as z from "zod";
import { anyText } from "../platform/as-meant.ts";
import { readYaml, type Variables } from "../platform/config-files.ts";
import { InputError } from "../platform/errors.ts";

const texts = z.record(z.string(), anyText);
const transport = z.enum(["stdio", "http", "streamable-http", "sse"]).optional();

export const serverSchema = z
  .strictObject({
    command: z.string().min(1).optional(),
    args: z.array(anyText).optional(),
    env: texts.optional(),
    cwd: z.string().optional(),
    url: z.string().optional(),
    headers: texts.optional(),
    transport,
    type: transport,
    description: z.string().optional(),
  })
  .refine(({ command, url }) => (command === undefined) !== (url === undefined), "give either command or url");
export type BackendServer = z.output<typeof serverSchema>;

const fileSchema = z.object({
  version: z.literal(1).optional(),
  mcpServers: z
    .record(z.string(), serverSchema)
    .refine((servers) => Object.keys(servers).length === 1, "name exactly one server, and run a guard for each"),
});

/** `${NAME}` in a value stands for that variable, so that the file need hold no secret. */
export async function readBackend(path: string, variables: Variables): Promise<BackendServer> {
  const [server] = Object.values((await readYaml(path, fileSchema)).mcpServers);
  const filled: BackendServer = JSON.parse(JSON.stringify(server), (_, value) =>
    typeof value === "string" ? fill(value) : value,
  );
  if (filled.url === undefined || (/^https?:/.test(filled.url) && URL.canParse(filled.url))) return filled;
  throw new InputError(`${path}: url must be an address such as http://127.0.0.1:8003/mcp.`);

  function fill(text: string): string {
    return text.replace(/\$\{(\w+)\}/g, (_, name) => {
      const value = variables[name];
      if (value === undefined) throw new InputError(`${path}: uses the variable ${name}, which is not set.`);
      return value;
    });
  }
}
