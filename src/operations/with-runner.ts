import type { Context } from "../gate/operation.ts";
import type { Runner } from "../run/runner.ts";

/** Python starts at once, has the configured packages, and ends with the work or when the call is cancelled. */
export async function withRunner<Result>(context: Context, work: (runner: Runner) => Promise<Result>): Promise<Result> {
  const runner = new (await import("../run/runner.ts")).Runner();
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
