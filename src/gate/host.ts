import type { Config } from "../platform/config.ts";
import type { Alias } from "./alias.ts";
import type { OperationInfo } from "./operation-info.ts";
import type { Outside } from "./outside.ts";

/** What the gate needs from the layers above it, which know the outside systems. */
export interface Host {
  operations(): Promise<OperationInfo[]>;
  /** The names by which a Policy Manager knows the tools. */
  aliases(): Promise<Alias[]>;
  /** Where writes go. An approval for one instance is worth nothing on another. */
  destination(config: Config): Promise<string | undefined>;
  /** Starts the playbook that tells approvers of a hold. */
  notify(playbook: string, recordId: string, inputs: Record<string, string>, outside: Outside): Promise<void>;
}
