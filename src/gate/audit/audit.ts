import { describeError, errorCode, RefusedError } from "../../platform/errors.ts";
import { type CallerIdentity, identityOf } from "../caller.ts";
import { SlidingWindow } from "../rate-limit.ts";
import type { GateSettings } from "../settings.ts";
import { AuditFile } from "./file.ts";
import { HecCopy } from "./hec.ts";

/** Whoever makes an entry redacts it. */
export interface Entry {
  /** `call` is a whole read or a refusal. A write is an `intent` and then an `outcome`. */
  event: string;
  caller?: CallerIdentity;
  tool?: string;
  decision?: string;
  reason?: string;
  [detail: string]: unknown;
}

const GROUP_MS = 1;

export class Audit {
  readonly file: AuditFile;
  private readonly copy?: HecCopy;
  private readonly denials: SlidingWindow;
  private readonly alerts: SlidingWindow;
  private readonly postponed: (() => Entry)[] = [];
  private caughtUpAt = 0;

  constructor(
    private readonly settings: GateSettings,
    private readonly warn: (text: string) => void,
  ) {
    this.file = new AuditFile(settings.audit_file, settings.audit_max_bytes);
    this.copy = settings.hec_url ? new HecCopy(settings.hec_url, settings, warn) : undefined;
    this.denials = new SlidingWindow(settings.alert_seconds * 1000);
    this.alerts = new SlidingWindow(settings.alert_seconds * 1000);
  }

  /** For what must not happen unrecorded: the entry is on the disk when this returns, or it throws. */
  require(entry: Entry): void {
    this.catchUp();
    try {
      this.write([entry], true);
    } catch (error) {
      throw new RefusedError(`Nothing was done, because ${this.describe(error)}`);
    }
  }

  /** For what has already happened or been refused. A log that cannot be written is reported to the operator. */
  record(entry: Entry): void {
    this.catchUp();
    this.attempt([() => entry]);
    if (entry.decision === "denied" && entry.caller) this.countDenial(entry.caller);
  }

  /** For a read that went well, whose answer need not wait: it is recorded as soon as that has been sent. */
  recordNext(entry: () => Entry): void {
    if (this.postponed.push(entry) > 1) return;
    // Reads that come faster than this share one turn at the file.
    if (performance.now() - this.caughtUpAt < GROUP_MS) setTimeout(this.catchUp, GROUP_MS);
    else setImmediate(this.catchUp);
    process.on("exit", this.catchUp);
  }

  alert(reason: string, caller?: CallerIdentity): void {
    this.warn(`Alert: ${reason}`);
    this.record({ event: "alert", caller, reason });
  }

  /** However long a burst is, it raises one alert in each window. */
  private countDenial(caller: CallerIdentity): void {
    const { alert_denials, alert_seconds } = this.settings;
    if (this.denials.reaches(caller.id, alert_denials) && this.alerts.take(caller.id, 1) === 0)
      this.alert(`${caller.id} was refused ${alert_denials} times within ${alert_seconds} s.`, caller);
  }

  /** Every other record waits for the postponed ones, so the log keeps the order of events. */
  private readonly catchUp = (): void => {
    if (this.postponed.length === 0) return;
    process.off("exit", this.catchUp);
    this.attempt(this.postponed.splice(0));
    this.caughtUpAt = performance.now();
  };

  private attempt(entries: (() => Entry)[]): void {
    try {
      this.write(
        entries.map((entry) => entry()),
        false,
      );
    } catch (error) {
      this.warn(`A record was lost, because ${this.describe(error)}`);
    }
  }

  private write(entries: Entry[], sync: boolean): void {
    const time = new Date().toISOString();
    const records = entries.map((entry) => Object.assign({ time }, entry));
    for (const record of records) record.caller &&= identityOf(record.caller);
    for (const line of this.file.append(records, sync)) this.copy?.send(line);
  }

  private describe(error: unknown): string {
    const cause = errorCode(error) === "EFBIG" ? "the file may grow no larger" : describeError(error);
    return `the audit log ${this.file.path} cannot be written (${cause}). Free some space or fix its permissions.`;
  }
}
