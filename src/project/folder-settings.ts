import type { Config } from "../lint/config.ts";

/** What holds for the files of one folder. All paths are absolute. */
export interface FolderSettings {
  folder: string;
  /** The folder of the config, or else of the git repository. */
  root?: string;
  config?: Config;
  configFile?: string;
  baselineFile?: string;
}
