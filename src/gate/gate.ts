// Every call, from the CLI and from MCP alike, passes here. What is not allowed is refused.
import type { Config } from "../platform/config.ts";
import { ExitCode, RefusedError } from "../platform/errors.ts";
import { redoing } from "../platform/redo.ts";
import { printableData } from "../platform/terminal.ts";
import { hiddenFields, type Permissions, whyUnavailable, writesFiles } from "./access.ts";
import type { Caller } from "./caller.ts";
import type { Frontend } from "./frontend.ts";
import type { Governance } from "./governance.ts";
import type { GovernedCall } from "./governed-call.ts";
import type { Context, GateHandle, Operation, Outcome } from "./operation.ts";
import { isLocal, type OperationInfo } from "./operation-info.ts";
import type { Redactor } from "./redact.ts";
import { type Arguments, validate } from "./validate.ts";

/** Loaded on demand, since a command on local files needs none of it. */
let governedCalls: Promise<typeof import("./governed-call.ts")> | undefined;

export class Gate implements GateHandle {
  constructor(
    readonly permissions: Permissions,
    readonly caller: Caller,
    /** A person's command on local files never calls this, and so loads no config, policy or log. */
    readonly governance: () => Governance | Promise<Governance>,
    readonly operations: GateHandle["operations"] = () => [],
    /** The config alone, which at a shell costs less than all of governance. */
    readonly config: () => Promise<Config> = async () => (await governance()).config,
  ) {}

  whyNotWritable(operation: OperationInfo, name = operation.name): string | undefined {
    const refusal = whyUnavailable(operation, this.permissions, this.caller);
    return refusal && `${name} ${refusal}`;
  }

  async call(operation: Operation, given: Arguments, frontend: Frontend): Promise<Outcome> {
    let governed: GovernedCall | undefined;
    const govern = async () => {
      const begun = await this.begin(operation, given, frontend);
      governed ??= begun;
      return governed;
    };
    if (this.caller.channel !== "shell" || !isLocal(operation)) await govern();
    const local = this.permissions.hidesSecretsIn?.(operation)
      ? new (await import("./redact.ts")).Redactor({ numbered: true, onlyOnceLearnt: operation.effect === "run-code" })
      : undefined;
    const context = contextOf(this, frontend, () => governed, govern, local);
    try {
      this.refuseHidden(operation, given, frontend);
      const input = validate(
        operation.input,
        governed?.toolArguments() ?? given,
        frontend.nameField,
        frontend.offeredArguments,
      );
      if (writesFiles(operation)) local?.refuseMasksIn(input);
      const resolved = (await operation.resolve?.(input, context)) ?? {};
      await governed?.authorize(input, resolved);
      const run = () => operation.run(input, context, resolved);
      const raw = await (isLocal(operation) ? redoing(run) : run());
      const exitCode = operation.exitCode?.(raw, input) ?? ExitCode.ok;
      const result = governed ? await governed.finish(raw, exitCode) : context.redact(raw);
      return {
        result,
        exitCode,
        text: (style) => operation.text(printableData(result), style, printableData(input)),
        injections: governed?.injections ?? [],
      };
    } catch (error) {
      if (!governed) local?.error(error);
      await governed?.fail(error);
      throw error;
    }
  }

  /** What `call` would decide, from the same facts, with nothing run or held. */
  async explain(operation: Operation, given: Arguments, frontend: Frontend) {
    this.refuseHidden(operation, given, frontend);
    const governed = await this.begin(operation, given, frontend);
    const input = validate(operation.input, governed.toolArguments(), frontend.nameField);
    const current = () => governed;
    const context = contextOf(this, frontend, current, current);
    return governed.explain(input, (await operation.resolve?.(input, context)) ?? {});
  }

  private async begin(operation: Operation, given: Arguments, frontend: Frontend): Promise<GovernedCall> {
    governedCalls ??= import("./governed-call.ts");
    return new (await governedCalls).GovernedCall(await this.governance(), this, operation, given, frontend);
  }

  private refuseHidden(operation: Operation, given: Arguments, { nameField, toolName }: Frontend): void {
    const refusal = this.whyNotWritable(operation, toolName);
    if (refusal) throw new RefusedError(refusal);
    for (const [field, why] of hiddenFields(operation, this.permissions, this.caller)) {
      // A flag that is on by default is used by turning it off.
      const isUsed =
        given[field] !== undefined &&
        given[field] !== (operation.input.shape[field]?.safeParse(undefined).data ?? false);
      if (isUsed) throw new RefusedError(`${nameField?.(field) ?? field} ${why}`);
    }
  }
}

/** All that an operation says beside its result is redacted as the result is. */
function contextOf(
  gate: Gate,
  frontend: Frontend,
  governedSoFar: () => GovernedCall | undefined,
  govern: () => GovernedCall | Promise<GovernedCall>,
  local?: Redactor,
): Context {
  const redact = <Data>(data: Data) => governedSoFar()?.redact(data) ?? local?.data(data) ?? data;
  return {
    gate,
    shell: gate.caller.channel === "shell",
    workspace: frontend.workspace.forOneCall(),
    signal: frontend.signal,
    readStdin: frontend.readStdin,
    outside: async () => (await govern()).outside(),
    runSettings: async () => (await gate.config()).read((await import("./run-settings.ts")).RUN_SETTINGS),
    askInPerson: async (lines) => frontend.ask?.({ lines, inPerson: true }),
    redact,
    conceal(data, isWanted) {
      const found = governedSoFar()?.conceal(data, isWanted) ?? local?.learn(data, isWanted) ?? 0;
      if (found > 0) frontend.foundSecret?.();
      return found;
    },
    share: frontend.share,
    remark: (text) => frontend.remark(redact(text)),
    trace: (line) => frontend.trace?.(redact(line)),
    progress: (done, total, message) => frontend.progress(done, total, message && redact(message)),
  };
}
