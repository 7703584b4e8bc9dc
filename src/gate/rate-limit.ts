const SWEEP_ABOVE = 1000;

/** Counts each key's events in a sliding window, in this process's memory. */
export class SlidingWindow {
  private readonly times = new Map<string, number[]>();
  private sweepAbove = SWEEP_ABOVE;

  constructor(private readonly windowMs: number) {}

  /** Counts the event and gives 0 or, if `limit` is used up, the milliseconds to wait. A limit of 0 is none. */
  take(key: string, limit: number): number {
    if (limit === 0) return 0;
    const now = Date.now();
    const times = this.times.get(key) ?? [];
    while (times[0] !== undefined && times[0] <= now - this.windowMs) times.shift();
    if (times.length >= limit) return (times[0] as number) + this.windowMs - now;
    times.push(now);
    this.times.set(key, times);
    if (this.times.size > this.sweepAbove) this.sweep(now);
    return 0;
  }

  /** Counts the event, and says whether it is the `threshold`th. Then the count starts again. */
  reaches(key: string, threshold: number): boolean {
    this.take(key, threshold);
    return this.times.get(key)?.length === threshold && this.times.delete(key);
  }

  private sweep(now: number): void {
    for (const [key, times] of this.times) if ((times.at(-1) ?? 0) <= now - this.windowMs) this.times.delete(key);
    this.sweepAbove = Math.max(SWEEP_ABOVE, this.times.size * 2);
  }
}
