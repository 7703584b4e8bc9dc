import type { Pace } from "../platform/work-through.ts";
import type { Workspace } from "../platform/workspace.ts";
import type { Caller } from "../soar/client.ts";

/** Has the secrets in some data hidden wherever the answer quotes them, and gives their number. */
export interface Concealer {
  /** A secret that is not wanted is hidden only beside its name. */
  conceal(data: unknown, isWanted?: (secret: string) => boolean): number;
}

/** What finding playbooks needs from a call. Without a way outside, `soar:` names nothing. */
export interface SourceContext extends Partial<Caller> {
  outside?(): Promise<Awaited<ReturnType<Caller["outside"]>> & Concealer>;
  workspace: Workspace;
  readStdin(): Promise<Buffer>;
  remark(text: string): void;
  progress?(done: number, total?: number, message?: string): void;
  share?: Pace["share"];
}

/** A call that can reach an instance. */
export type InstanceContext = SourceContext & Required<Omit<SourceContext, "share">>;
