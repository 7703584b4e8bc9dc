// What is pending, and the simulated clock. Nothing here waits: the clock jumps to whatever is due next.
import type { Scenario } from "../scenario.ts";

interface Task {
  due: number;
  block: string;
  work(): void;
}

export class Queue {
  wasParallel = false;
  private tasks: Task[] = [];
  private readonly random: () => number;

  constructor(
    public now: number,
    private readonly order: Scenario["order"],
  ) {
    this.random = seededRandom(typeof order === "number" ? order : 0);
  }

  add(block: string, delay: number, work: () => void): void {
    const due = this.after(delay);
    this.tasks.splice(this.tasks.findLastIndex((task) => task.due <= due) + 1, 0, { due, block, work });
  }

  wait(delay: number): void {
    this.now = this.after(delay);
  }

  /** False if nothing was pending. */
  runNext(): boolean {
    const [first, second] = this.tasks;
    if (!first) return false;
    this.now = Math.max(this.now, first.due);
    const isChoice = second !== undefined && second.due <= this.now;
    this.wasParallel ||= isChoice;
    this.tasks.splice(isChoice ? this.choose() : 0, 1)[0]?.work();
    return true;
  }

  private after(delay: number): number {
    return Math.min(this.now + Math.max(delay || 0, 0), END_OF_TIME);
  }

  private choose(): number {
    const { order = "started" } = this;
    // Guess: queued-callbacks.
    if (order === "started") return 0;
    const due = this.tasks.filter((task) => task.due <= this.now);
    if (order === "reversed") return due.length - 1;
    if (typeof order === "number") return Math.floor(this.random() * due.length);
    const ranks = due.map(({ block }) => order.indexOf(block));
    return ranks.indexOf(ranks.reduce((a, b) => Math.min(a, b)));
  }
}

/** Python's clock counts nanoseconds in 64 bits. */
const END_OF_TIME = Date.UTC(2262, 0);

/** Numbers from 0 up to 1. A counter goes through MurmurHash3's finaliser, so near seeds differ at once. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}
