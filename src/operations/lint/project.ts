// What lies around a playbook and bears on its findings: the config, the baseline and its siblings.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { type Baseline, newFindings, parseBaseline } from "../../lint/baseline.ts";
import type { Config } from "../../lint/config.ts";
import type { Library } from "../../lint/library.ts";
import { lint } from "../../lint/lint.ts";
import { PRESETS, type PresetName } from "../../lint/presets.ts";
import type { Files, Finding, RuleSet } from "../../lint/rule.ts";
import { InputError } from "../../platform/errors.ts";
import { readBytes } from "../../platform/files.ts";
import { decodeText } from "../../platform/text.ts";
import type { Workspace } from "../../platform/workspace.ts";
import { diskFile, searchFolder } from "../../sources/disk.ts";
import { isHalf, isIgnored, type Pair, pairUp, type SourceFile } from "../../sources/pair.ts";
import { Siblings } from "./siblings.ts";

export const CONFIG_FILE = ".soarctl-check.yaml";
export const BASELINE_FILE = ".soarctl-baseline.json";

export interface Choices {
  preset?: PresetName;
  /** In place of the files that are found. */
  rules_file?: string;
  baseline?: string;
  /** Run besides the configured rules. */
  rules?: RuleSet;
}

/** What holds for the files of one folder. All paths are absolute. */
export interface Place {
  folder: string;
  /** The folder of the config, or else of the git repository. */
  root?: string;
  config?: Config;
  configFile?: string;
  baselineFile?: string;
}

/** What `local/` means by default. */
export interface Home {
  name: string;
  siblings: Siblings;
  /** Searched only for what the siblings lack, since a whole repository may be large. */
  wider?: Siblings;
}

export class Project {
  private readonly places = new Map<string, Place>();
  private readonly configs = new Map<string, Config>();
  private readonly baselines = new Map<string, Baseline>();
  private readonly homes = new Map<string, Home>();

  constructor(
    private readonly workspace: Workspace,
    private readonly choices: Choices,
  ) {}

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
    return lint(files, rules, this.libraryFor(files, place, home));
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

  /** For a file that was named by itself: its folder with the `custom_functions` in it, and then its repository. */
  homeAround({ root, folder }: Place): Home {
    const beside = this.home(`${folder}\0`, basename(folder), () => this.pairsBeside(folder));
    return root ? { name: basename(root), siblings: beside.siblings, wider: this.homeAt(root).siblings } : beside;
  }

  private homeAt(folder: string): Home {
    const shown = relative(this.workspace.root, folder) || ".";
    return this.home(folder, basename(folder), () => searchFolder(shown, this.workspace).pairs);
  }

  home(key: string, name: string, list: () => Pair[]): Home {
    const home = this.homes.get(key) ?? { name, siblings: new Siblings(list) };
    this.homes.set(key, home);
    return home;
  }

  private pairsBeside(folder: string): Pair[] {
    const files = ["", "custom_functions/"].flatMap((below) => {
      const names =
        isFolder(join(folder, below)) && this.workspace.allows(join(folder, below))
          ? readdirSync(join(folder, below))
          : [];
      return names
        .filter((name) => isHalf(name) && !isIgnored(name))
        .map((name): [string, SourceFile] => [below + name, diskFile(folder + sep + below + name, this.workspace)]);
    });
    return pairUp(files, "disk", false);
  }

  private libraryFor({ jsonPath }: Files, { config, root = "", folder }: Place, usual: Home | undefined): Library {
    return (prefix) => {
      const named = config && Object.hasOwn(config.repositories, prefix) ? config.repositories[prefix] : undefined;
      const home = named === undefined ? usual : named === null ? undefined : this.homeAt(resolve(root, named));
      if (!home) return undefined;
      const isWhole = typeof named === "string";
      const isOwn = isWhole
        ? !this.from(resolve(root, named), folder).startsWith("..")
        : prefix === "local" || prefix.toLowerCase() === home.name.toLowerCase();
      const wider = isOwn ? home.wider : undefined;
      return {
        certain: isWhole || isOwn,
        isWhole,
        isOwn,
        find: (kind, name) => home.siblings.find(kind, name, jsonPath) ?? wider?.find(kind, name, jsonPath),
        names: (kind) => (wider ?? home.siblings).names(kind),
      };
    };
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
    const configFile = chosen ?? nearest(CONFIG_FILE, CONFIG_FILE.replace(/yaml$/, "yml"));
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
      if (folder !== null && !isFolder(this.workspace.locate(resolve(dirname(file), folder))))
        throw new InputError(
          `${file}: repositories.${prefix}: there is no folder ${folder}. Correct it, or write null for a repository that is not here.`,
        );
    }
    return config;
  }
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
