// What lies around a playbook and bears on its findings: the config, the baseline and what it can call.
import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { type Baseline, earlierPath, newFindings, parseBaseline } from "../lint/baseline.ts";
import type { Config } from "../lint/config.ts";
import { lint } from "../lint/lint.ts";
import { PRESETS, type PresetName } from "../lint/presets.ts";
import type { Files, Finding, RuleSet } from "../lint/rule.ts";
import { InputError } from "../platform/errors.ts";
import { decodeText } from "../platform/text.ts";
import type { Workspace } from "../platform/workspace.ts";
import { isFolder } from "../sources/disk.ts";
import type { FolderSettings } from "./folder-settings.ts";
import { type LocalRepository, RepositoryResolver } from "./repository-resolver.ts";

export const CONFIG_FILES = [".soarctl-check.yaml", ".soarctl-check.yml"] as const;
export const BASELINE_FILE = ".soarctl-baseline.json";

export interface ProjectOptions {
  preset?: PresetName;
  /** In place of the files that are found. */
  rules_file?: string;
  baseline?: string;
  /** Run besides the configured rules. */
  rules?: RuleSet;
}

export class Project {
  private readonly settingsByFolder = new Map<string, FolderSettings>();
  private readonly configs = new Map<string, Config>();
  private readonly baselines = new Map<string, Baseline>();
  /** By baseline, its paths whose files are gone, each with the playbook that took its place. */
  private readonly heirs = new Map<string, Map<string, string>>();
  readonly repositories: RepositoryResolver;

  constructor(
    private readonly workspace: Workspace,
    private readonly options: ProjectOptions = {},
  ) {
    this.repositories = new RepositoryResolver(workspace);
  }

  async settingsOf(folder: string): Promise<FolderSettings> {
    const absolute = resolve(this.workspace.root, folder);
    const settings = this.settingsByFolder.get(absolute) ?? (await this.readSettings(absolute));
    this.settingsByFolder.set(absolute, settings);
    return settings;
  }

  /** For a file that is named by itself. */
  async targetAt(path: string): Promise<Target> {
    const settings = await this.settingsOf(dirname(path));
    return { path, settings, local: this.repositories.around(settings) };
  }

  ignores({ path, settings: { config, root = "" } }: Target): boolean {
    return config?.ignores(this.from(root, path)) ?? false;
  }

  allFindings(files: Files, { path, settings, local }: Target): Finding[] {
    const { preset, rules: extra = [] } = this.options;
    const rules = settings.config?.rulesFor(this.from(settings.root ?? "", path), preset, extra) ?? [
      ...PRESETS[preset ?? "recommended"],
      ...extra,
    ];
    return lint(files, rules, this.repositories.libraryFor(files.jsonPath, settings, local));
  }

  notInBaseline(findings: Finding[], { path, settings: { baselineFile } }: Target): Finding[] {
    const baseline = baselineFile && this.baselines.get(baselineFile);
    if (!baseline || findings.length === 0) return findings;
    const own = this.from(dirname(baselineFile), path);
    const known = Object.hasOwn(baseline.playbooks, own)
      ? own
      : this.renamedFrom(findings, baseline, baselineFile, own);
    return newFindings(findings, baseline, known ?? own);
  }

  /** Each entry whose file is gone passes to one playbook at most. */
  private renamedFrom(findings: Finding[], baseline: Baseline, file: string, path: string): string | undefined {
    const heirs =
      this.heirs.get(file) ??
      new Map(Object.keys(baseline.playbooks).flatMap((old) => (isStillThere(old, dirname(file)) ? [] : [[old, ""]])));
    this.heirs.set(file, heirs);
    const free = [...heirs].flatMap(([old, heir]) => (heir === "" || heir === path ? old : []));
    const old = earlierPath(findings, baseline, free, path);
    if (old !== undefined) heirs.set(old, path);
    return old;
  }

  /** A path as configs and baselines spell it. */
  from(folder: string, path: string): string {
    return relative(folder, resolve(this.workspace.root, path)).replaceAll(sep, "/").normalize();
  }

  private async readSettings(folder: string): Promise<FolderSettings> {
    const { rules_file: chosen, baseline } = this.options;
    const trail: string[] = [];
    let gitRoot: string | undefined;
    for (let at = folder; !gitRoot && at !== trail.at(-1) && this.workspace.allows(at); at = dirname(at)) {
      trail.push(at);
      if (existsSync(join(at, ".git"))) gitRoot = at;
    }
    const nearest = (...names: string[]) =>
      trail.flatMap((at) => names.map((name) => join(at, name))).find((path) => existsSync(path));
    const configFile = chosen ?? nearest(...CONFIG_FILES);
    const baselineFile = baseline ?? nearest(BASELINE_FILE);
    const settings: FolderSettings = { folder, root: gitRoot };
    if (configFile) {
      settings.configFile = this.workspace.locate(configFile);
      settings.root = dirname(settings.configFile);
      settings.config = this.configs.get(settings.configFile) ?? (await this.readConfig(settings.configFile));
      this.configs.set(settings.configFile, settings.config);
    }
    if (baselineFile) {
      const file = this.workspace.locate(baselineFile);
      settings.baselineFile = file;
      if (!this.baselines.has(file) && existsSync(file))
        this.baselines.set(file, parseBaseline(decodeText(this.workspace.read(file), file), file));
    }
    return settings;
  }

  private async readConfig(file: string): Promise<Config> {
    const { readConfig } = await import("./read-config.ts");
    const config = await readConfig(file);
    for (const [prefix, folder] of Object.entries(config.repositories)) {
      const path = folder !== null && resolve(dirname(file), folder);
      if (path && this.workspace.allows(path) && !isFolder(path))
        throw new InputError(
          `${file}: repositories.${prefix}: there is no folder ${folder}. Correct it, or write null for a repository that is not here.`,
        );
    }
    return config;
  }
}

/** For a path in a baseline. A playbook inside an archive is there for as long as the archive is. */
export function isStillThere(path: string, folder: string): boolean {
  const files = [path, path.replace(/\.json$/, ".py"), path.replace(/(\.t(gz|ar|ar\.gz))\/.*/, "$1")];
  return files.some((file) => existsSync(join(folder, file)));
}

export interface Target {
  /** Where its `.json` is, or would be, in the work tree. */
  path: string;
  settings: FolderSettings;
  local: LocalRepository | undefined;
}
