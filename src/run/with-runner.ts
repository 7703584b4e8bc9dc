import { Runner } from "./runner.ts";

export interface RunnerContext {
  readonly signal?: AbortSignal;
  runSettings(): Promise<{ packages?: string }>;
}

/** Python starts at once, while `work` reads its files. It ends with the work, or when the caller gives up. */
export async function withRunner<Result>(
  context: RunnerContext,
  work: (runner: Runner) => Promise<Result>,
): Promise<Result> {
  const runner = new Runner();
  const cancel = () => runner.close(context.signal?.reason);
  context.signal?.addEventListener("abort", cancel);
  try {
    runner.usePackages((await context.runSettings()).packages);
    return await work(runner);
  } finally {
    context.signal?.removeEventListener("abort", cancel);
    runner.close();
  }
}
