import type { Config } from "../platform/config.ts";
import type { Alias } from "./alias.ts";
import type { Operation, Outside } from "./operation.ts";

/** What the gate needs from the layers above it, which know the outside systems. */
export interface Host {
  operations(): Promise<Operation[]>;
  /** The names by which a Policy Manager knows the tools. */
  aliases(): Promise<Alias[]>;
  /** Where writes go. An approval for one instance is worth nothing on another. */
  destination(config: Config): Promise<string | undefined>;
  /** Starts the playbook that tells approvers of a hold. */
  notify(playbook: string, recordId: string, inputs: Record<string, string>, outside: Outside): Promise<void>;
}
