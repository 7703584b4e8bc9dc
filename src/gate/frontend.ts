import { RefusedError } from "../platform/errors.ts";
import type { Pace } from "../platform/work-through.ts";
import type { Workspace } from "../platform/workspace.ts";

/** What the CLI or a server lends to one call. */
export interface Frontend {
  workspace: Workspace;
  readStdin(): Promise<Buffer>;
  /** Says something beside the result: on stderr, or after a tool's answer. */
  remark(text: string): void;
  /** A bar on a terminal, a notification over MCP. */
  progress(done: number, total?: number, message?: string): void;
  /** A second thread, for a long list of work. */
  share?: Pace["share"];
  /** Told whenever the call learns a secret that its answer must hide. */
  foundSecret?(): void;
  /** Aborts when the caller gives up. */
  readonly signal: AbortSignal;
  trace?(line: string): void;
  /** Spells a field as this caller does, for messages. */
  nameField?(field: string): string;
  /** The arguments that this caller was shown, for messages. */
  offeredArguments?(): string[];
  /** The name by which this caller knows the operation, if that is not ours. */
  toolName?: string;
  /** Puts a question to the person at the shell or the client. Undefined where nobody can be asked. */
  ask?(question: Question): Promise<boolean | undefined>;
}

export interface Question {
  /** All that will happen. */
  lines: string[];
  /** The id of the held call. An answer that comes with a later call counts for that one alone. */
  about?: string;
  /** --yes is no answer to it. */
  inPerson?: boolean;
  timeoutMs?: number;
}

/** Thrown by `ask` where the question ends this call, and the answer comes when the call is repeated. */
export class AnswerPendingError extends RefusedError {}
