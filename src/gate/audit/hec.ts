// A copy of the audit log in Splunk's HTTP Event Collector. It never delays or fails a call.
import { describeError } from "../../platform/errors.ts";
import { HttpClient } from "../../platform/http.ts";
import { count } from "../../platform/text.ts";
import type { GateSettings } from "../settings.ts";

const MAX_QUEUED = 10_000;
const BATCH = 200;
const TIMEOUT_MS = 5000;

export class HecCopy {
  private readonly http: HttpClient;
  private readonly metadata: string;
  private readonly queue: string[] = [];
  private dropped = 0;
  private isSending = false;

  constructor(
    url: string,
    settings: GateSettings,
    private readonly warn: (text: string) => void,
  ) {
    this.http = new HttpClient({
      name: "Splunk HEC",
      baseUrl: url.replace(/\/services\/collector.*$/, ""),
      headers: { authorization: `Splunk ${settings.hec_token ?? ""}`, "content-type": "application/json" },
      tls: { caFile: settings.hec_ca_file, insecure: !settings.hec_verify_tls },
      timeoutMs: TIMEOUT_MS,
    });
    this.metadata = JSON.stringify({ source: "soarctl", sourcetype: "soarctl:audit", index: settings.hec_index }).slice(
      1,
      -1,
    );
  }

  send(line: string): void {
    if (this.queue.length < MAX_QUEUED)
      this.queue.push(`{"time":${Date.now() / 1000},${this.metadata},"event":${line}}`);
    else this.dropped += 1;
    if (!this.isSending) void this.drain();
  }

  private async drain(): Promise<void> {
    this.isSending = true;
    while (this.queue.length > 0) {
      const events = this.queue.splice(0, BATCH);
      // A copy that arrives twice does no harm, so it is retried as a read is.
      const problem = await this.http
        .request({ method: "POST", path: "services/collector/event", body: events.join("\n"), isRead: true })
        .then(({ status }) => status !== 200 && `It answered ${status}; check hec_url and the token.`, describeError);
      const lost = this.dropped + (problem ? events.length : 0);
      this.dropped = 0;
      if (lost > 0)
        this.warn(`${count(lost, "audit record")} did not reach Splunk HEC. ${problem || "It is too slow."}`);
    }
    this.isSending = false;
  }
}
