// An operation is declared once. Its command, its MCP tool and its reference page are derived from this.
import type * as z from "zod";
import type { Config } from "../platform/config.ts";
import type { ExitCode } from "../platform/errors.ts";
import type { Style } from "../platform/terminal.ts";
import type { Workspace } from "../platform/workspace.ts";
import type { Facts } from "./facts.ts";
import type { Gate } from "./gate.ts";
import type { Scope } from "./scope.ts";

export const MODES = ["readonly", "standard", "full"] as const;
export type Mode = (typeof MODES)[number];

/** The most that an operation can do, each with the mode in which an assistant gets it. */
export const EFFECTS = {
  /** Touches neither files nor an outside system. */
  compute: "readonly",
  "read-files": "readonly",
  "write-files": "readonly",
  /** Reads an outside system. */
  read: "readonly",
  /** Adds or edits its records. */
  write: "standard",
  /** Runs, imports, activates, deletes, changes roles or writes raw requests. */
  act: "full",
} as const satisfies Record<string, Mode>;
export type Effect = keyof typeof EFFECTS;

/** What a call needs to reach an outside system. */
export interface Outside {
  config: Config;
  scope: Scope;
  /** Finds the secrets in data, and hides them in this call's answer even where it quotes them apart from their names. Gives their number. */
  conceal(data: unknown): number;
  /** This caller's own SOAR token. Where there is one, use no other. */
  credential?: string;
  /** The request's headers, for a call over HTTP only. */
  headers?: Headers;
}

export interface Context {
  /** The gate that this call came through. */
  gate: Gate;
  /** The caller is a person at their own shell. */
  shell: boolean;
  workspace: Workspace;
  readStdin(): Promise<Buffer>;
  /** Says something beside the result: on stderr, or after a tool's answer. */
  remark(text: string): void;
  /** A bar on a terminal, a notification over MCP. */
  progress(done: number, total?: number, message?: string): void;
  /** Aborts when the caller gives up. */
  readonly signal: AbortSignal;
  /** Asks on a terminal, where no flag can answer. Undefined if there is none. */
  askInPerson(lines: string[]): Promise<boolean | undefined>;
  /** For data that an operation wraps or escapes, where the result's redaction would miss a secret. At a shell they leave local files' data alone. */
  conceal: Outside["conceal"];
  redact<Data>(data: Data): Data;
  /** A line for --verbose. The gate redacts it. */
  trace(line: string): void;
  /** The only way to an outside system. A file operation that takes it is judged, audited and redacted as a read. */
  outside(): Promise<Outside>;
}

export interface Command<Field extends string = string> {
  /** The words after `soarctl`, such as `block decode`. */
  words: string;
  /** The fields given as arguments, in order; a list takes all that remain. Every other field is an option. */
  positionals?: Field[];
  /** What follows the words, one line for each example. */
  examples: [string, ...string[]];
}

export interface Operation<Input extends z.ZodObject = z.ZodObject, Result = unknown, Resolved extends Facts = Facts> {
  /** The MCP tool's name. */
  name: string;
  /** Its first sentence is the summary in lists. */
  description: string;
  toolset: string;
  effect: Effect;
  /** A higher mode than its effect needs. */
  mode?: Mode;
  /** It loses data, so a person at the shell is asked first. */
  destructive?: true;
  /** For a read whose answer differs each time. */
  idempotent?: false;
  /** For an operation on an outside system that always writes files too. */
  writesFiles?: true;
  /** Whether it is listed when no toolset is chosen. By default local operations are, and the others are not. */
  byDefault?: boolean;
  /** A loose object takes arguments that it does not name. */
  input: Input;
  /** Fields that make a reading operation write files. They are hidden and refused where files may not be written. */
  writingFields?: (keyof z.output<Input> & string)[];
  /** Fields for a person at a shell, which are hidden from an assistant and refused. */
  shellFields?: (keyof z.output<Input> & string)[];
  /** A person's command that no assistant may call, such as one that installs hooks. */
  shellOnly?: true;
  /** Shows or decides held calls: only a human token gets it, and it is never held itself. */
  forApprovers?: true;
  /** Absent for a tool with no command. */
  command?: Command<keyof z.output<Input> & string>;
  /** Served as an MCP resource, not as a tool. It takes no input, and its `text` is the content. */
  resource?: { uri: string; mimeType: string };
  /** Served as an MCP prompt, not as a tool. Its input is all strings, and its `text` is the message. */
  prompt?: true;
  /** The result holds text that an attacker may have written, so an assistant is warned. */
  untrusted?: true;
  /** The result, or these fields of it, must not be redacted: an archive, say. */
  verbatim?: true | string[];
  /** An assistant always gets the result as JSON; `text` is for the shell alone. */
  answersJson?: true;
  /** Reads what the gate must judge, and changes nothing. It may add what `run` needs, so that what was judged is what runs. */
  resolve?(input: z.output<Input>, context: Context): Promise<Resolved>;
  /** The result is plain data: `--json` prints it as it is. */
  run(input: z.output<Input>, context: Context, resolved: Resolved): Promise<Result>;
  text(result: Result, style: Style, input: z.output<Input>): string;
  /** Cuts the result to what an assistant can take in. It runs after redaction, so no cut can split a secret. */
  fit?(result: Result): unknown;
  /** By default, 0. */
  exitCode?(result: Result, input: z.output<Input>): ExitCode;
  /** What an assistant gets for any failure, the gate's included. `message` is the error's, already redacted. */
  errorText?(error: unknown, message: string): string;
}

/** Checks a declaration against its own input and result types, then forgets them, so that operations fit in one list. */
export function defineOperation<Input extends z.ZodObject, Result, Resolved extends Facts = Facts>(
  operation: Operation<Input, Result, Resolved>,
): Operation {
  return operation as unknown as Operation;
}

export function summaryOf({ description }: Operation): string {
  return description.split(/(?<=\.) /)[0] as string;
}

export function isLocal({ effect }: Operation): boolean {
  return effect === "compute" || effect === "read-files" || effect === "write-files";
}

export function changesOutside({ effect }: Operation): boolean {
  return effect === "write" || effect === "act";
}
