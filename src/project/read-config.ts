import * as z from "zod";
import { type Config, configOf, configSchema } from "../lint/config.ts";
import { readYaml } from "../platform/config-files.ts";

export async function readConfig(file: string): Promise<Config> {
  return configOf(await readYaml(file, configSchema(await readYaml(file, z.unknown()))));
}
