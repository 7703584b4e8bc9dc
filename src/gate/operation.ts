// An operation is declared once. Its command, its MCP tool and its reference page are derived from this.
import type * as z from "zod";
import type { Config } from "../platform/config.ts";
import type { ExitCode } from "../platform/errors.ts";
import type { Style } from "../platform/terminal.ts";
import type { Permissions } from "./access.ts";
import type { Caller } from "./caller.ts";
import type { Facts } from "./facts.ts";
import type { Frontend } from "./frontend.ts";
import type { Governance } from "./governance.ts";
import type { OperationInfo } from "./operation-info.ts";
import type { Outside } from "./outside.ts";
import type { RunSettings } from "./run-settings.ts";
import type { Arguments } from "./validate.ts";

export * from "./operation-info.ts";
export type { Outside };

/** The gate that a call came through, as its operation may use it. */
export interface GateHandle {
  readonly permissions: Permissions;
  readonly caller: Caller;
  governance(): Governance | Promise<Governance>;
  /** The config alone, to learn whether there is anything outside to ask. It leaves no record. */
  config(): Promise<Config>;
  /** All that the process has, whether or not this caller may use them. */
  operations(): Operation[] | Promise<Operation[]>;
  whyNotWritable(operation: OperationInfo): string | undefined;
  call(operation: Operation, given: Arguments, frontend: Frontend): Promise<Outcome>;
}

export interface Outcome {
  result: unknown;
  exitCode: ExitCode;
  /** The result as a person reads it. No control character of the data gets through. */
  text(style: Style): string;
  /** The kinds of prompt injection that an untrusted result seems to attempt. */
  injections: string[];
}

export interface Context extends Omit<Frontend, "nameField" | "offeredArguments" | "toolName" | "ask" | "foundSecret"> {
  gate: GateHandle;
  /** The caller is a person at their own shell. */
  shell: boolean;
  /** Asks on a terminal, where no flag can answer. Undefined if there is none. */
  askInPerson(lines: string[]): Promise<boolean | undefined>;
  /** For data that an operation wraps or escapes, where the result's redaction would miss a secret. At a shell they leave local files' data alone, but for `cli/secrets.ts`. */
  conceal: Outside["conceal"];
  redact<Data>(data: Data): Data;
  /** A line for --verbose. The gate redacts it. */
  trace(line: string): void;
  /** The only way to an outside system. A file operation that takes it is judged, audited and redacted as a read. */
  outside(): Promise<Outside>;
  /** For an operation that runs code. It needs no config file. */
  runSettings(): Promise<RunSettings>;
}

export interface Operation<Input extends z.ZodObject = z.ZodObject, Result = unknown, Resolved extends Facts = Facts>
  extends OperationInfo<Input> {
  /** Reads what the gate must judge, and changes nothing. It may add what `run` needs, so that what was judged is what runs. */
  resolve?(input: z.output<Input>, context: Context): Promise<Resolved>;
  /** The result is plain data: `--json` prints it as it is. */
  run(input: z.output<Input>, context: Context, resolved: Resolved): Promise<Result>;
  /**
   * What a program may rely on in the result, which a tool then also gives as structured content. That sends it twice, and
   * some clients show it in place of the text, so it suits a small result that programs act on.
   */
  output?: z.ZodObject;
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
