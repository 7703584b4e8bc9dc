// Where settings come from, and which of those places the user chose.
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseEnv } from "node:util";
import * as z from "zod";
import { NO_VALUE, parseAsMeant } from "./as-meant.ts";
import { InputError } from "./errors.ts";
import { readBytes } from "./files.ts";
import { decodeText } from "./text.ts";
import { keepSpelling, likelyCure, plainYaml } from "./yaml-text.ts";

export type Variables = Record<string, string | undefined>;

const values = z.record(z.string(), z.unknown()).nullish();
const sections = z.strictObject({ gate: values, soar: values, sentinelone: values, run: values });
const configFile = sections.extend({
  version: z.literal(1).default(1),
  default_instance: z.string().optional(),
  instances: z.record(z.string(), sections).default({}),
});

export type SectionName = keyof z.output<typeof sections>;

export interface Source<Content> {
  /** A file's path, or "the environment". */
  origin: string;
  /** Relative paths in it start here. */
  folder: string;
  /** It lies in the current folder and nobody named it, so whoever wrote the repository may have written it. */
  found: boolean;
  content: Content;
}

export interface Sources {
  named?: string;
  variables: Source<Variables>[];
  files: Source<z.output<typeof configFile>>[];
}

/** The folder of the user's config, policy, tokens, approvals and audit log. */
export function homeFolder(): string {
  return resolve(process.env.SOARCTL_HOME || join(homedir(), ".soarctl"));
}

/** A path from a settings file, where no shell has expanded a leading `~`. */
export function settingPath(folder: string, path: string): string {
  return resolve(folder, path.replace(/^~(?=$|[\\/])/, homedir));
}

/** `file` is from --config. Each list has the strongest source first. */
export async function readSources(file = process.env.SOARCTL_CONFIG): Promise<Sources> {
  const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile();
  const at = (path: string, found: boolean) => ({ origin: resolve(path), folder: dirname(resolve(path)), found });
  const places = (named: string[], local: string) => [
    ...named.map((path) => at(path, false)),
    ...(isFile(local) && !named.some((path) => resolve(path) === resolve(local)) ? [at(local, true)] : []),
  ];
  const own = join(homeFolder(), "config.yaml");
  const envFile = process.env.SOAR_MCP_ENV_FILE;
  return {
    named: file && resolve(file),
    variables: [
      { origin: "the environment", folder: process.cwd(), found: false, content: process.env },
      ...places(envFile ? [envFile] : [], ".env").map((place) => ({
        ...place,
        content: readEnvFile(place.origin),
      })),
    ],
    files: await Promise.all(
      places([...(file ? [file] : []), ...(existsSync(own) ? [own] : [])], "soarctl.yaml").map(async (place) => ({
        ...place,
        content: await readYaml(place.origin, configFile),
      })),
    ),
  };
}

/** Node 20's parser joins any other line, even a blank one with spaces, to the name that follows it. */
function readEnvFile(path: string): Variables {
  const lines = readText(path)
    .split(/[\r\n]/)
    .map((line) => line.trim());
  return parseEnv(lines.filter((line) => /^(export +)?\w+ *=/.test(line)).join("\n")) as Variables;
}

export function readText(path: string): string {
  return decodeText(readBytes(path), path);
}

export async function readYaml<Schema extends z.ZodType>(path: string, schema: Schema): Promise<z.output<Schema>> {
  const { default: yaml } = await import("yaml");
  const text = plainYaml(readText(path));
  const document = yaml.parseDocument(text, { logLevel: "error", merge: true });
  // The lines after the first quote the file, which may hold a secret.
  const invalid = ({ message }: Error, code = "") =>
    new InputError(`${path}: is not valid YAML: ${message.split(/:?\n/)[0]}. ${likelyCure(code, text)}`);
  const [fault] = document.errors;
  if (fault) throw invalid(fault, fault.code);
  let content: unknown;
  try {
    yaml.visit(document, { Scalar: (_key, node) => keepSpelling(node) });
    content = document.toJS();
  } catch (error) {
    throw invalid(error as Error);
  }
  const { data, error } = parseAsMeant(schema, content ?? {});
  if (!error) return data;
  const problems = error.issues.map((issue) => [issue.path.join("."), causeOf(issue)].filter(Boolean).join(": "));
  throw new InputError(`${path}: ${problems.join("; ")}.`);
}

function causeOf({ code, input, message }: z.core.$ZodIssue): string {
  if (code === "custom") return message;
  return input === null ? NO_VALUE : input === undefined ? "is required" : message;
}
