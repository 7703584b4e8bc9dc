// The file in which `guard init` keeps the Splunk connection, so that no client's config has to hold a secret.
import * as z from "zod";
import { anyText } from "../platform/as-meant.ts";
import { readYaml, type Variables } from "../platform/config-files.ts";

const schema = z.strictObject({ version: z.literal(1), env: z.record(z.string(), anyText) });

export async function readCredentials(path: string): Promise<Variables> {
  return (await readYaml(path, schema)).env;
}
