// One call's way through scope, halt, policy, approval, audit and redaction.

import { isSecretName } from "../languages/secrets/names.ts";
import { describeError, ExitCode, InputError, RefusedError } from "../platform/errors.ts";
import { nestsTooDeeply } from "../platform/json.ts";
import { LIMITS } from "../platform/limits.ts";
import { isReadOnly, mayRead, type Permissions, USE_BROKER, writesFiles } from "./access.ts";
import { HeldError, type PendingCall } from "./approval/pending-call.ts";
import { type Entry, UnrecordedError } from "./audit/audit.ts";
import { forAudit } from "./audit/text.ts";
import { authorize, explainAuthorization } from "./authorize.ts";
import type { Caller } from "./caller.ts";
import type { Facts } from "./facts.ts";
import { AnswerPendingError, type Frontend } from "./frontend.ts";
import { type GateArguments, splitGateArguments } from "./gate-arguments.ts";
import type { Governance } from "./governance.ts";
import { refuseIfHalted } from "./halt.ts";
import { changesOutside, isLocal, type OperationInfo, runsCode } from "./operation-info.ts";
import type { Outside } from "./outside.ts";
import { decisionOf } from "./policy/decide.ts";
import { REDACTED, type Redactor } from "./redact.ts";
import { Scope } from "./scope.ts";
import { injectionsIn } from "./untrusted.ts";
import type { Arguments } from "./validate.ts";

type Fields = Partial<Entry>;

export class GovernedCall {
  /** The kinds of prompt injection in an untrusted result. */
  injections: string[] = [];
  private readonly started = Date.now();
  private readonly redactor: Redactor;
  private readonly scope: Scope;
  private reachedOutside: boolean;
  private isResolved = false;
  private gateArguments: GateArguments = {};
  private rest: Arguments;
  private details: Record<string, unknown> = {};
  /** Pairs a write's intent with its outcome. */
  private intent?: string;

  constructor(
    private readonly governance: Governance,
    private readonly gate: { permissions: Permissions; caller: Caller },
    private readonly operation: OperationInfo,
    private readonly given: Arguments,
    private readonly frontend: Frontend,
  ) {
    const { credential, headers, labels } = gate.caller;
    const sent = [...(headers ?? [])]
      .filter(([name]) => isSecretName(name))
      .map(([, value]) => value.split(" ").at(-1) as string);
    this.redactor = governance.redactor(credential ? [credential, ...sent] : sent);
    this.scope = new Scope([governance.settings.allowed_labels, labels], governance.settings.min_severity);
    this.reachedOutside = !isLocal(operation);
    this.rest = given;
  }

  /** The arguments that are the tool's own. */
  toolArguments(): Arguments {
    const { operation, given, gate, governance } = this;
    if (nestsTooDeeply(given))
      throw new InputError(`The arguments nest deeper than the limit of ${LIMITS.jsonDepth} levels.`);
    const split = splitGateArguments(operation, given, gate.caller, governance.settings.broker_max_results);
    [this.gateArguments, this.rest] = [split.gateArguments, split.rest];
    return this.rest;
  }

  outside(): Outside {
    const { operation, gate } = this;
    this.reachedOutside = true;
    if (!changesOutside(operation) && !mayRead(operation, gate.permissions, gate.caller))
      throw new RefusedError(`${operation.name} ${USE_BROKER}`);
    return {
      config: this.governance.config,
      scope: this.scope,
      conceal: (data, isWanted) => this.conceal(data, isWanted),
      credential: gate.caller.credential,
      headers: gate.caller.headers,
    };
  }

  /** Returns only if the call may run now. */
  async authorize(input: Arguments, facts: Facts): Promise<void> {
    this.details = { ...facts.audit };
    this.isResolved = true;
    if (!this.precheck(input, facts)) return;
    await authorize(this.callOf(input, facts), (details) => Object.assign(this.details, details));
    // A person may have taken minutes to answer.
    this.refuseIfStopped();
    this.intent = crypto.randomUUID();
    try {
      await this.governance.audit.recordOrRefuse(this.entry("intent", { decision: "allowed" }));
    } catch (error) {
      this.intent = undefined;
      throw error;
    }
    // The log may have been busy for seconds.
    this.refuseIfStopped();
  }

  async explain(input: Arguments, facts: Facts) {
    const decision = this.precheck(input, facts)
      ? await explainAuthorization(this.callOf(input, facts))
      : { ...decisionOf([]), notes: [] };
    return this.redact({ ...decision, preview: facts.preview ?? [] });
  }

  /** The result as the caller may see it. */
  async finish(result: unknown, exitCode: ExitCode): Promise<unknown> {
    const { verbatim, untrusted } = this.operation;
    const before = this.redactor.count;
    const shown = verbatim === true ? result : this.redactBut(verbatim ?? [], result);
    const redactions = this.redactor.count - before || undefined;
    if (untrusted && this.gate.caller.channel !== "shell") this.injections = injectionsIn(JSON.stringify(shown) ?? "");
    if (this.gateArguments.broker_call_id) this.governance.evidence.note(this.gateArguments.broker_call_id, result);
    const injections = this.injections.length > 0 ? this.injections : undefined;
    await this.record({
      decision: "allowed",
      outcome: exitCode > ExitCode.no ? "failed" : "ok",
      redactions,
      injections,
    });
    return shown;
  }

  /** Redacts the error, and records it. */
  fail(error: unknown): Promise<void> | undefined {
    if (error instanceof UnrecordedError) return undefined;
    const reason = forAudit(this.redact(describeError(error)));
    this.redactor.error(error);
    if (error instanceof HeldError || error instanceof AnswerPendingError) return this.record({ decision: "held" });
    if (error instanceof RefusedError || (this.scope.hasRefused && !this.intent))
      return this.record({ decision: "denied", reason });
    return this.record({ decision: this.intent && "allowed", outcome: "failed", reason });
  }

  redact<Data>(data: Data): Data {
    return this.redactor.data(data);
  }

  conceal(data: unknown, isWanted?: (secret: string) => boolean): number {
    return this.redactor.learn(data, isWanted);
  }

  private redactBut(fields: string[], result: unknown): unknown {
    if (fields.length === 0) return this.redact(result);
    const others = Object.entries(result as object).filter(([field]) => !fields.includes(field));
    return { ...(result as object), ...this.redact(Object.fromEntries(others)) };
  }

  /** Refuses what no approval could allow, and says whether the call needs authorization and an intent on record. */
  private precheck(input: Arguments, facts: Facts): boolean {
    const { operation } = this;
    const needsAuthorization = (changesOutside(operation) || facts.confirm !== undefined) && !facts.dryRun;
    if (!needsAuthorization && !this.changesFiles(input)) return false;
    this.redactor.refuseMasksIn(input);
    this.refuseIfStopped();
    return needsAuthorization;
  }

  private changesFiles(input: Arguments): boolean {
    return writesFiles(this.operation) || this.operation.writingFields?.some((field) => input[field]) === true;
  }

  private refuseIfStopped(): void {
    const { caller } = this.gate;
    if (this.frontend.signal.aborted) throw new InputError("The call was cancelled before anything was changed.");
    if (caller.channel !== "shell") refuseIfHalted();
    if (caller.principal) this.governance.tokens.active(caller.id);
  }

  private callOf(input: Arguments, facts: Facts): PendingCall {
    const { governance, operation, frontend, gateArguments, redactor, rest: given } = this;
    const [{ caller }, outside] = [this.gate, () => this.outside()];
    return { governance, caller, operation, frontend, gateArguments, given, input, facts, outside, redactor };
  }

  /** Calls on local files leave no record, unless they came over the network or an assistant ran code. */
  private record(fields: Fields): Promise<void> | undefined {
    const { audit } = this.governance;
    const { permissions, caller } = this.gate;
    const { channel } = caller;
    const ranCode = channel !== "shell" && runsCode(this.operation, this.given);
    if (!this.reachedOutside && channel !== "http" && !ranCode) return undefined;
    const entry = () => this.entry(this.intent ? "outcome" : "call", fields);
    // On a shared server nothing is read off the record. Once something has changed, the caller must hear of it.
    if (channel === "http" && fields.outcome && !this.intent && !this.changesFiles(this.given))
      return audit.recordOrWithhold(entry());
    const wasRead = fields.outcome === "ok" && isReadOnly(this.operation, permissions, caller);
    return channel !== "shell" && wasRead ? void audit.recordLater(entry) : audit.record(entry());
  }

  private entry(event: string, fields: Fields): Entry {
    const { caller } = this.gate;
    const entry: Entry = {
      event,
      caller,
      tool: this.operation.name,
      instance: this.governance.config.instance,
      request: caller.headers?.get("x-request-id")?.slice(0, 64),
      intent: this.intent,
      ms: Date.now() - this.started,
    };
    if (event === "outcome") return Object.assign(entry, fields);
    const { approval_id, ...gateArguments } = this.gateArguments;
    const unknown = this.isResolved ? [] : (this.operation.concealedFields ?? []).filter((field) => field in this.rest);
    const rest =
      unknown.length > 0
        ? { ...this.rest, ...Object.fromEntries(unknown.map((field) => [field, REDACTED])) }
        : this.rest;
    const given = nestsTooDeeply(rest) ? undefined : forAudit(this.redact(rest));
    return Object.assign(entry, this.redact(this.details), this.redact(gateArguments), fields, { arguments: given });
  }
}
