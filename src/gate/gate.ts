// Every call, from the CLI and from MCP alike, passes here. What is not allowed is refused.
import { ExitCode, RefusedError } from "../platform/errors.ts";
import { printableData, type Style } from "../platform/terminal.ts";
import { hiddenFields, type Permissions, whyUnavailable, writesFiles } from "./access.ts";
import type { Caller } from "./caller.ts";
import type { Governance } from "./governance.ts";
import type { GovernedCall } from "./governed-call.ts";
import { type Context, changesOutside, isLocal, type Operation } from "./operation.ts";
import { type Arguments, validate } from "./validate.ts";

/** What the CLI or a server lends to one call. */
export interface Frontend extends Pick<Context, "workspace" | "readStdin" | "remark" | "progress" | "signal"> {
  trace?(line: string): void;
  /** Spells a field as this caller does, for messages. */
  nameField?(field: string): string;
  /** Puts a question to the person at the shell or the client. Undefined where nobody can be asked. */
  ask?(question: Question): Promise<boolean | undefined>;
}

export interface Question {
  /** All that will happen. */
  lines: string[];
  /** --yes is no answer to it. */
  inPerson?: boolean;
  timeoutMs?: number;
}

export interface Outcome {
  result: unknown;
  exitCode: ExitCode;
  /** The result as a person reads it. No control character of the data gets through. */
  text(style: Style): string;
  /** The kinds of prompt injection that an untrusted result seems to attempt. */
  injections: string[];
}

export class Gate {
  constructor(
    readonly permissions: Permissions,
    readonly caller: Caller,
    /** A person's command on local files never calls this, and so loads no config, policy or log. */
    readonly governance: () => Governance | Promise<Governance>,
  ) {}

  refusalOf(operation: Operation): string | undefined {
    const refusal = whyUnavailable(operation, this.permissions, this.caller);
    return refusal && `${operation.name} ${refusal}`;
  }

  hiddenFields(operation: Operation): Map<string, string> {
    return hiddenFields(operation, this.permissions, this.caller);
  }

  isReadOnly(operation: Operation): boolean {
    const hidden = this.hiddenFields(operation);
    const mayWriteFiles = writesFiles(operation) || operation.writingFields?.some((field) => !hidden.has(field));
    return !changesOutside(operation) && !mayWriteFiles;
  }

  async call(operation: Operation, given: Arguments, frontend: Frontend): Promise<Outcome> {
    let governed: GovernedCall | undefined;
    const govern = async () => {
      const governance = await this.governance();
      governed ??= governance.begin(this, operation, given, frontend);
      return governed;
    };
    if (this.caller.channel !== "shell" || !isLocal(operation)) await govern();
    const context = contextOf(this, frontend, govern, () => governed);
    try {
      this.refuseHidden(operation, given, frontend);
      const input = validate(operation.input, governed?.toolArguments() ?? given, frontend.nameField);
      const resolved = (await operation.resolve?.(input, context)) ?? {};
      await governed?.admit(input, resolved);
      const raw = await operation.run(input, context, resolved);
      const exitCode = operation.exitCode?.(raw, input) ?? ExitCode.ok;
      const result = governed ? governed.finish(raw, exitCode) : raw;
      return {
        result,
        exitCode,
        text: (style) => operation.text(printableData(result), style, printableData(input)),
        injections: governed?.injections ?? [],
      };
    } catch (error) {
      governed?.fail(error);
      throw error;
    }
  }

  /** What `call` would decide, from the same facts, with nothing run or held. */
  async explain(operation: Operation, given: Arguments, frontend: Frontend) {
    this.refuseHidden(operation, given, frontend);
    const governed = (await this.governance()).begin(this, operation, given, frontend);
    const input = validate(operation.input, governed.toolArguments(), frontend.nameField);
    const context = contextOf(
      this,
      frontend,
      async () => governed,
      () => governed,
    );
    return governed.explain(input, (await operation.resolve?.(input, context)) ?? {});
  }

  private refuseHidden(operation: Operation, given: Arguments, { nameField }: Frontend): void {
    const refusal = this.refusalOf(operation);
    if (refusal) throw new RefusedError(refusal);
    for (const [field, why] of this.hiddenFields(operation)) {
      if (given[field] !== undefined && given[field] !== false)
        throw new RefusedError(`${nameField?.(field) ?? field} ${why}`);
    }
  }
}

/** All that an operation says beside its result is redacted as the result is. */
function contextOf(
  gate: Gate,
  frontend: Frontend,
  govern: () => Promise<GovernedCall>,
  governedSoFar: () => GovernedCall | undefined,
): Context {
  const redact = <Data>(data: Data) => governedSoFar()?.redact(data) ?? data;
  return {
    gate,
    shell: gate.caller.channel === "shell",
    workspace: frontend.workspace,
    signal: frontend.signal,
    readStdin: frontend.readStdin,
    outside: async () => (await govern()).outside(),
    askInPerson: async (lines) => frontend.ask?.({ lines, inPerson: true }),
    redact,
    conceal: (data) => governedSoFar()?.conceal(data) ?? 0,
    remark: (text) => frontend.remark(redact(text)),
    trace: (line) => frontend.trace?.(redact(line)),
    progress: (done, total, message) => frontend.progress(done, total, message && redact(message)),
  };
}

export type { Frontend as Surface };
