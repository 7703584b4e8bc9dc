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

interface Queued {
  time: number;
  entry(): Entry;
  sync?: boolean;
  /** Gets why the entry could not be written, if it could not. */
  done(failure?: string): void;
}

const GROUP_MS = 1;

export class UnrecordedError extends RefusedError {}

export class Audit {
  readonly file: AuditFile;
  private readonly copy?: HecCopy;
  private readonly denials: SlidingWindow;
  private readonly alerts: SlidingWindow;
  /** Every entry goes through here, so the log keeps the order of events. */
  private readonly queue: Queued[] = [];
  private isFlushing = false;
  private flushedAt = 0;

  constructor(
    private readonly settings: GateSettings,
    private readonly warn: (text: string) => void,
  ) {
    this.file = new AuditFile(settings.audit_file, settings.audit_max_bytes);
    this.copy = settings.hec_url ? new HecCopy(settings.hec_url, settings, warn) : undefined;
    this.denials = new SlidingWindow(settings.alert_seconds * 1000);
    this.alerts = new SlidingWindow(settings.alert_seconds * 1000);
  }

  /** For what must not happen unrecorded: the entry is on the disk when this resolves, or it rejects. */
  async recordOrRefuse(entry: Entry): Promise<void> {
    const failure = await this.write(entry, true);
    if (failure) throw new RefusedError(`Nothing was done, because ${failure}`);
  }

  /** For what must not be shown unrecorded: the entry is in the file when this resolves, or it rejects. */
  async recordOrWithhold(entry: Entry): Promise<void> {
    const failure = await this.write(entry, false);
    this.reportLoss(failure);
    if (failure) throw new UnrecordedError(`The answer is withheld, because ${failure}`);
  }

  /** For what has already happened or been refused. It never rejects: a lost record is reported to the operator. */
  record(entry: Entry): Promise<void> {
    const written = this.write(entry, false);
    if (entry.decision === "denied" && entry.caller) this.countDenial(entry.caller);
    return written.then(this.reportLoss);
  }

  /** For a read that went well, whose answer need not wait: it is recorded as soon as that has been sent. */
  recordLater(entry: () => Entry): void {
    if (this.enqueue({ time: Date.now(), entry, done: this.reportLoss }) > 1) return;
    // Reads that come faster than this share one turn at the file.
    if (performance.now() - this.flushedAt < GROUP_MS) setTimeout(this.flush, GROUP_MS);
    else setImmediate(this.flush);
  }

  alert(reason: string, caller?: CallerIdentity): void {
    this.warn(`Alert: ${reason}`);
    void this.record({ event: "alert", caller, reason });
  }

  /** However long a burst is, it raises one alert in each window. */
  private countDenial(caller: CallerIdentity): void {
    const { alert_denials, alert_seconds } = this.settings;
    if (this.denials.reaches(caller.id, alert_denials) && this.alerts.take(caller.id, 1) === 0)
      this.alert(`${caller.id} was refused ${alert_denials} times within ${alert_seconds} s.`, caller);
  }

  private write(entry: Entry, sync: boolean): Promise<string | undefined> {
    return new Promise((done) => {
      this.enqueue({ time: Date.now(), entry: () => entry, sync, done });
      void this.flush();
    });
  }

  private enqueue(queued: Queued): number {
    if (this.queue.length === 0) process.on("exit", this.flushAtExit);
    return this.queue.push(queued);
  }

  private readonly flush = async (): Promise<void> => {
    if (this.isFlushing) return;
    this.isFlushing = true;
    while (this.queue.length > 0) {
      const batch = [...this.queue];
      let failure: string | undefined;
      try {
        const sync = batch.some((queued) => queued.sync);
        for (const line of await this.file.append(batch.map(recordOf), sync)) this.copy?.send(line);
      } catch (error) {
        failure = this.describe(error);
      }
      this.queue.splice(0, batch.length);
      for (const { done } of batch) done(failure);
    }
    process.off("exit", this.flushAtExit);
    this.isFlushing = false;
    this.flushedAt = performance.now();
  };

  private readonly flushAtExit = (): void => {
    try {
      this.file.appendAtExit(this.queue.splice(0).map(recordOf));
    } catch (error) {
      this.reportLoss(this.describe(error));
    }
  };

  private readonly reportLoss = (failure?: string): void => {
    if (failure) this.warn(`A record was lost, because ${failure}`);
  };

  private describe(error: unknown): string {
    const cause = errorCode(error) === "EFBIG" ? "the file may grow no larger" : describeError(error);
    return `the audit log ${this.file.path} cannot be written (${cause}). Free some space or fix its permissions.`;
  }
}

function recordOf({ time, entry }: Queued): object {
  const record = Object.assign({ time: new Date(time).toISOString() }, entry());
  record.caller &&= identityOf(record.caller);
  return record;
}
