// What an operation declares about itself. Access, policy and audit need no more of it than this.
import type * as z from "zod";

export const MODES = ["readonly", "standard", "full"] as const;
export type Mode = (typeof MODES)[number];

/** The most that an operation can do, each with the mode in which an assistant gets it. */
export const EFFECTS = {
  /** Touches neither files nor an outside system. */
  compute: "readonly",
  "read-files": "readonly",
  "write-files": "readonly",
  /** Reads files and runs their code in a confined process, which changes nothing. */
  "run-code": "readonly",
  /** Reads an outside system. */
  read: "readonly",
  /** Adds or edits its records. */
  write: "standard",
  /** Runs, imports, activates, deletes, changes roles or writes raw requests. */
  act: "full",
} as const satisfies Record<string, Mode>;
export type Effect = keyof typeof EFFECTS;

export interface Command<Field extends string = string> {
  /** The words after `soarctl`, such as `block decode`. */
  words: string;
  /** The fields given as arguments, in order; a list takes all that remain. Every other field is an option. */
  positionals?: Field[];
  /** What follows the words, one line for each example. */
  examples: [string, ...string[]];
}

export interface OperationInfo<Input extends z.ZodObject = z.ZodObject> {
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
  /** Whether it is in the short list, where its mode allows it. By default local operations are, and the others are not. */
  byDefault?: boolean;
  /** A loose object takes arguments that it does not name. */
  input: Input;
  /** Fields that make a reading operation write files. They are hidden and refused where files may not be written. */
  writingFields?: (keyof z.output<Input> & string)[];
  /** Fields that make a reading operation run code. They are hidden and refused where code may not run. */
  runningFields?: (keyof z.output<Input> & string)[];
  /** Fields whose secrets only `resolve` can tell, and conceals. A call that ends sooner is audited without them. */
  concealedFields?: (keyof z.output<Input> & string)[];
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
}

export function summaryOf({ description }: OperationInfo): string {
  return description.split(/(?<=\.) /)[0] as string;
}

export function isLocal({ effect }: OperationInfo): boolean {
  return effect === "compute" || effect === "read-files" || effect === "write-files" || effect === "run-code";
}

export function runsCode({ effect, runningFields = [] }: OperationInfo, given: Record<string, unknown>): boolean {
  return effect === "run-code" || runningFields.some((field) => isSet(given[field]));
}

/** Whether a call does nothing but read, so that making it twice does no harm. */
export function onlyReads(operation: OperationInfo, given: Record<string, unknown>): boolean {
  const { effect, writingFields = [] } = operation;
  return effect === "read-files" && !runsCode(operation, given) && !writingFields.some((field) => isSet(given[field]));
}

/** A flag that is off asks for nothing. */
function isSet(value: unknown): boolean {
  return value !== undefined && value !== false;
}

export function changesOutside({ effect }: OperationInfo): boolean {
  return effect === "write" || effect === "act";
}
