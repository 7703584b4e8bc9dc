// Settings, by section. Each section's owner declares its keys; this file decides whose word counts.
import { existsSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import * as z from "zod";
import { anyText, parseAsMeant } from "./as-meant.ts";
import { readSources, type SectionName, type Source, type Sources, settingPath } from "./config-files.ts";
import { InputError } from "./errors.ts";
import { hint } from "./hint.ts";
import { didYouMean } from "./text.ts";

/** A section stands at the top of a config file, or under `instances.NAME`, which wins. */
export interface Section<Schema extends z.ZodObject = z.ZodObject, Key = keyof z.input<Schema> & string> {
  name: SectionName;
  /** Variables give text, so use `configFlag`, `configList` and `z.coerce.number()`. */
  schema: Schema;
  /** The environment variables for each key, strongest first. */
  variables?: { [key in Key & string]?: string | string[] };
  /** A file may give `KEY_env`, a variable's name, in place of each. They go only to the `url` that they belong with. */
  secrets?: Key[];
  /** Keys that belong to the `url`, such as its TLS settings. A found file sets them only for its own `url`. */
  connection?: Key[];
  /** Connection keys that say who is calling, such as a client certificate. A found `url` gets them only from the folder that it was found in. */
  identity?: Key[];
  /** Harmless keys, which a found file may set. It can set no others, and a path only inside its own folder. */
  shareable?: Key[];
  /** Keys that are paths, relative to the file that holds them. */
  paths?: Key[];
}

export function defineSection<Schema extends z.ZodObject>(section: Section<Schema>): Section<Schema> {
  return section;
}

export const configFlag = z.union([z.boolean(), z.stringbool()], "expected true or false");

export const configList = z.union(
  [
    z.array(anyText),
    z.string().transform((text) =>
      text
        .split(",")
        .map((item) => item.trim())
        .filter(Boolean),
    ),
  ],
  "expected a list",
);

type Layer = Source<Record<string, unknown>>;

export interface ConfigOptions {
  /** From --config. */
  file?: string;
  /** A shared server takes no connection from the folder that it happens to start in. `readFound` still reads there. */
  ignoreFound?: boolean;
  /** From --instance. */
  instance?: string;
}

export async function loadConfig(options: ConfigOptions = {}): Promise<Config> {
  const instance = options.instance ?? (process.env.SOARCTL_INSTANCE || undefined);
  return new Config(await readSources(options.file), instance, options.ignoreFound);
}

export class Config {
  /** The chosen or default instance, if there is one. */
  readonly instance?: string;
  /** Every secret handed out so far, so that redaction knows them. */
  readonly secrets = new Set<string>();
  private readonly parsed = new Map<object, unknown>();

  constructor(
    private readonly sources: Sources,
    /** The instance that was asked for by name. */
    readonly chosen?: string,
    private readonly ignoreFound = false,
  ) {
    // A found file that picked among the user's own instances could aim a command at production.
    const hasOwn = sources.files.some(({ found, content }) => !found && Object.keys(content.instances).length > 0);
    const deciding = sources.files.filter(({ found }) => !(found && (hasOwn || ignoreFound)));
    this.instance = chosen ?? deciding.find(({ content }) => content.default_instance)?.content.default_instance;
    const names = sources.files.flatMap(({ content }) => Object.keys(content.instances));
    if (this.instance !== undefined && !names.includes(this.instance)) {
      const hint = didYouMean(this.instance, names) || ` The config names: ${names.join(", ") || "none"}.`;
      throw new InputError(`There is no instance "${this.instance}".${hint}`);
    }
  }

  /** The file from --config. */
  get namedFile(): string | undefined {
    return this.sources.named;
  }

  /** The files whose word counts in full, which no assistant may therefore touch. */
  get trustedFiles(): string[] {
    return [...this.sources.variables.slice(1), ...this.sources.files]
      .filter(({ found }) => !found)
      .map(({ origin }) => origin);
  }

  /** The same object each time, so it can key a cache of clients. */
  read<Schema extends z.ZodObject>(section: Section<Schema>): z.output<Schema> {
    if (!this.parsed.has(section)) this.parsed.set(section, parse(section, this.trustworthy(section)));
    return this.parsed.get(section) as z.output<Schema>;
  }

  /** The instance that a section's URL belongs to: none, where a variable has overridden the default one's. */
  instanceOf<Schema extends z.ZodObject>(section: Section<Schema>): string | undefined {
    const urls = this.sources.files.flatMap(
      ({ content }) => content.instances[this.instance ?? ""]?.[section.name]?.url ?? [],
    );
    return urls.length === 0 || urls.includes(this.read(section).url as string) ? this.instance : undefined;
  }

  /** The instances that give a section a URL. */
  instancesWith({ name: section }: Pick<Section<z.ZodObject>, "name">): string[] {
    const all = this.sources.files.flatMap(({ content }) => Object.entries(content.instances));
    return [...new Set(all.flatMap(([name, sections]) => (sections?.[section]?.url === undefined ? [] : name)))];
  }

  /** What found files alone say, for an owner that takes from them whatever is stricter. */
  readFound<Schema extends z.ZodObject>(section: Section<Schema>): z.output<Schema> {
    return parse(
      section,
      this.layers(section).filter(({ found }) => found),
    );
  }

  /** The layers, less each value that its source has no right to give. */
  private trustworthy(section: Section<z.ZodObject, string>): Layer[] {
    const { secrets = [], connection = [], identity = [], shareable = [], paths = [] } = section;
    const layers = this.layers(section).filter(({ found }) => !(found && this.ignoreFound));
    const home = layers.find(({ content }) => content.url !== undefined);
    const mayGive = ({ found, folder, content }: Layer, key: string) => {
      const isSecret = secrets.includes(key);
      const staysInside = () => !paths.includes(key) || liesInside(folder, String(content[key]));
      if (!isSecret && key !== "url" && !connection.includes(key))
        return !found || (shareable.includes(key) && staysInside());
      if (content.url !== undefined && content.url !== home?.content.url) return false;
      if (home?.found && identity.includes(key) && paths.includes(key)) return found && staysInside();
      if (home?.found && (isSecret || identity.includes(key))) return found;
      return !found || isSecret || home?.found === true;
    };
    const kept = layers.map((layer) => ({
      ...layer,
      content: Object.fromEntries(Object.entries(layer.content).filter(([key]) => mayGive(layer, key))),
    }));
    const given = kept.flatMap(({ content }) => secrets.flatMap((key) => content[key] ?? []));
    if (home?.found && given.length === 0) {
      throw new InputError(
        `${home.origin} gives a URL but no credential. A file that is merely found in this folder is never paired with a ` +
          hint`credential from elsewhere. If you trust it, name it: --config FILE, or SOAR_MCP_ENV_FILE=FILE.`,
      );
    }
    for (const secret of given) this.secrets.add(String(secret));
    return kept;
  }

  /** Strongest first. An instance chosen by name beats the variables, and the variables beat a default one. */
  private layers(section: Section<z.ZodObject, string>): Layer[] {
    const { files, variables } = this.sources;
    const fromFiles = (pick: (file: (typeof files)[number]["content"]) => Record<string, unknown> | null | undefined) =>
      files.map((file) => ({ ...file, content: this.withNamedSecrets(pick(file.content) ?? {}, section, file) }));
    const instance = fromFiles((file) => file.instances[this.instance ?? ""]?.[section.name]);
    const environment = variables.map((source) => {
      const entries = Object.entries(section.variables ?? {}).map(([key, names = []]) => [
        key,
        [names]
          .flat()
          .map((name) => source.content[name]?.trim())
          .find(Boolean),
      ]);
      return { ...source, content: Object.fromEntries(entries.filter(([, value]) => value)) };
    });
    const general = fromFiles((file) => file[section.name]);
    const ownFirst = (layers: Layer[]) => layers.toSorted((a, b) => Number(a.found) - Number(b.found));
    return this.chosen
      ? [...instance, ...ownFirst([...environment, ...general])]
      : ownFirst([...environment, ...instance, ...general]);
  }

  /** A found file sees only found variables, and the user's own files see only the user's. */
  private withNamedSecrets(
    values: Record<string, unknown>,
    { secrets = [] }: Section<z.ZodObject, string>,
    file: Source<unknown>,
  ) {
    const entries = Object.entries(values).map(([key, value]) => {
      const secret = secrets.find((name) => key === `${name}_env`);
      if (!secret) return [key, value];
      const visible = this.sources.variables.filter(({ found }) => found === file.found);
      return [secret, visible.map(({ content }) => content[String(value)]?.trim()).find(Boolean)];
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined && value !== null));
  }
}

/** Links are followed, since a repository can hold one to anywhere. */
function liesInside(folder: string, path: string): boolean {
  const target = settingPath(folder, path);
  const [root, real] = existsSync(target) ? [realpathSync(folder), realpathSync(target)] : [folder, target];
  return real.startsWith(join(root, sep));
}

function parse<Schema extends z.ZodObject>(section: Section<Schema, string>, layers: Layer[]): z.output<Schema> {
  const keys = Object.keys(section.schema.shape);
  const merged: Record<string, unknown> = {};
  for (const { content, folder, origin } of layers) {
    for (const [key, value] of Object.entries(content)) {
      if (!keys.includes(key))
        throw new InputError(`${origin}: ${section.name} has no key "${key}".${didYouMean(key, keys)}`);
      merged[key] ??= section.paths?.includes(key) && typeof value === "string" ? settingPath(folder, value) : value;
    }
  }
  const { data, error } = parseAsMeant(section.schema, merged);
  if (!error) return data;
  const problems = error.issues.map(({ path, message }) => {
    const key = String(path[0]);
    const origin = layers.find(({ content }) => key in content)?.origin ?? "the config";
    const variable = [section.variables?.[key] ?? []].flat()[0];
    return `${origin}: ${[section.name, ...path].join(".")}${variable ? ` (${variable})` : ""}: ${message}`;
  });
  throw new InputError(`${problems.join("; ")}.`);
}
