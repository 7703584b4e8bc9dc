// An operation is declared once. Its command, its MCP tool and its reference page are derived from this.
import type * as z from "zod";
import type { ExitCode } from "../platform/errors.ts";
import type { Style } from "../platform/terminal.ts";
import type { Workspace } from "../platform/workspace.ts";

/** The most that an operation can do. */
export type Effect = "read-files" | "write-files";

export interface Context {
  workspace: Workspace;
  readStdin(): Promise<Buffer>;
  /** Says something beside the result: on stderr, or after a tool's answer. */
  remark(text: string): void;
}

export interface Command<Field extends string = string> {
  /** The words after `soarctl`, such as `block decode`. */
  words: string;
  /** The fields given as arguments, in order; a list takes all that remain. Every other field is an option. */
  positionals?: Field[];
  /** What follows the words, one line for each example. */
  examples: [string, ...string[]];
}

export interface Operation<Input extends z.ZodObject = z.ZodObject, Result = unknown> {
  /** The MCP tool's name. */
  name: string;
  /** Its first sentence is the summary in lists. */
  description: string;
  toolset: string;
  effect: Effect;
  input: Input;
  /** Fields that make a reading operation write files. They are hidden and refused where files may not be written. */
  writingFields?: (keyof z.output<Input> & string)[];
  /** A person's command that no assistant may call, such as one that installs hooks. */
  shellOnly?: true;
  /** Absent for a tool with no command. */
  command?: Command<keyof z.output<Input> & string>;
  /** The result is plain data: `--json` prints it as it is. */
  run(input: z.output<Input>, context: Context): Promise<Result>;
  text(result: Result, style: Style, input: z.output<Input>): string;
  /** By default, 0. */
  exitCode?(result: Result, input: z.output<Input>): ExitCode;
}

/** Checks a declaration against its own input and result types, then forgets them, so that operations fit in one list. */
export function defineOperation<Input extends z.ZodObject, Result>(operation: Operation<Input, Result>): Operation {
  return operation as unknown as Operation;
}

export function summaryOf({ description }: Operation): string {
  return description.split(/(?<=\.) /)[0] as string;
}
