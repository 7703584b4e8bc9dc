// What lies around a playbook and bears on its findings: the config, the baseline and its siblings.
import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { type Baseline, newFindings, parseBaseline } from "../../lint/baseline.ts";
import type { Config } from "../../lint/config.ts";
import { lint } from "../../lint/lint.ts";
import { PRESETS, type PresetName } from "../../lint/presets.ts";
import type { Files, Finding, RuleSet } from "../../lint/rule.ts";
import { InputError } from "../../platform/errors.ts";
import { readBytes } from "../../platform/files.ts";
import { decodeText } from "../../platform/text.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { type Home, Homes } from "./homes.ts";
import { isFolder, type Place } from "./place.ts";

const CONFIG_FILES = [".soarctl-check.yaml", ".soarctl-check.yml"];
export const BASELINE_FILE = ".soarctl-baseline.json";

export interface Choices {
  preset?: PresetName;
  /** In place of the files that are found. */
  rules_file?: string;
  baseline?: string;
  /** Run besides the configured rules. */
  rules?: RuleSet;
}

export class Project {
  private readonly places = new Map<string, Place>();
  private readonly configs = new Map<string, Config>();
  private readonly baselines = new Map<string, Baseline>();
  readonly homes: Homes;

  constructor(
    private readonly workspace: Workspace,
    private readonly choices: Choices,
  ) {
    this.homes = new Homes(workspace);
  }

  async placeOf(folder: string): Promise<Place> {
    const absolute = resolve(this.workspace.root, folder);
    const place = this.places.get(absolute) ?? (await this.survey(absolute));
    this.places.set(absolute, place);
    return place;
  }

  /** `path` is where the `.json` is or would be on disk. */
  ignores({ config, root = "" }: Place, path: string): boolean {
    return config?.ignores(this.from(root, path)) ?? false;
  }

  allFindings(files: Files, path: string, place: Place, home: Home | undefined): Finding[] {
    const { preset, rules: extra = [] } = this.choices;
    const rules = place.config?.rulesFor(this.from(place.root ?? "", path), preset, extra) ?? [
      ...PRESETS[preset ?? "recommended"],
      ...extra,
    ];
    return lint(files, rules, this.homes.libraryFor(files.jsonPath, place, home));
  }

  notInBaseline(findings: Finding[], path: string, { baselineFile }: Place): Finding[] {
    const baseline = baselineFile && this.baselines.get(baselineFile);
    return baseline ? newFindings(findings, baseline, this.from(dirname(baselineFile), path)) : findings;
  }

  baselineIn(file: string): Baseline | undefined {
    return this.baselines.get(file);
  }

  /** A path as configs and baselines spell it. */
  from(folder: string, path: string): string {
    return relative(folder, resolve(this.workspace.root, path)).replaceAll(sep, "/").normalize();
  }

  homeAround(place: Place): Home {
    return this.homes.around(place);
  }

  private async survey(folder: string): Promise<Place> {
    const { rules_file: chosen, baseline } = this.choices;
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
    const place: Place = { folder, root: gitRoot };
    if (configFile) {
      place.configFile = this.workspace.locate(configFile);
      place.root = dirname(place.configFile);
      place.config = this.configs.get(place.configFile) ?? (await this.readConfig(place.configFile));
      this.configs.set(place.configFile, place.config);
    }
    if (baselineFile) {
      const file = this.workspace.locate(baselineFile);
      place.baselineFile = file;
      if (!this.baselines.has(file) && existsSync(file))
        this.baselines.set(file, parseBaseline(decodeText(readBytes(file), file), file));
    }
    return place;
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
