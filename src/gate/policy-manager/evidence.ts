const KEPT_MS = 6 * 3_600_000;
const MAX_KEPT = 50_000;

/** How many rows each broker call really returned. An agent's own figure is never taken. */
export class Evidence {
  private readonly calls = new Map<string, { rows: number; at: number }>();

  /** A result's rows are those of its first list; one with none is a single record. */
  note(callId: string, result: unknown): void {
    const list = [result, ...Object.values(result ?? {})].find(Array.isArray);
    this.calls.delete(callId);
    this.calls.set(callId, { rows: list?.length ?? 1, at: Date.now() });
    if (this.calls.size > MAX_KEPT) this.calls.delete(this.calls.keys().next().value as string);
  }

  rowsOf(callId: string): number | null {
    const call = this.calls.get(callId);
    return call && Date.now() - call.at < KEPT_MS ? call.rows : null;
  }
}
