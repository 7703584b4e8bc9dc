// The tests of what a push would send.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ExitCode } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { count, decodeText } from "../platform/text.ts";
import { type RunnerContext, withRunner } from "../run/with-runner.ts";
import type { SourceContext } from "../sources/context.ts";
import { findSuites, pairKey } from "../testing/select.ts";
import type { PushStep } from "./push-plan.ts";
import type { WorkingCopy } from "./working-copy.ts";

/** Refuses each step whose tests do not pass. Without `mayRun`, it only says that there are some. */
export async function testBeforePush(
  steps: PushStep[],
  copy: WorkingCopy,
  mayRun: boolean,
  context: SourceContext & RunnerContext,
): Promise<void> {
  const { workspace, remark } = context;
  const sent = steps.flatMap(({ item, entry, comparison: { local, repoPath } }) => {
    if (!item || !local || entry.exitCode) return [];
    const file = copy.isOnDisk ? local.pythonPath : join(copy.folder, `${repoPath}.py`);
    return existsSync(workspace.locate(file)) ? { file, entry, python: local.python } : [];
  });
  if (sent.length === 0) return;
  const byKey = new Map(sent.map((one) => [pairKey(one.file, workspace), one]));
  const sentFor = ({ path }: { path: string }) => byKey.get(pairKey(path, workspace)) as (typeof sent)[number];
  const suites = findSuites(
    sent.map(({ file }) => file),
    workspace,
  );
  // The tests are those of the work tree, and so say nothing of another version.
  const current = suites.filter((suite) => {
    const { file, python } = sentFor(suite);
    return copy.isOnDisk || decodeText(workspace.read(file), file) === python;
  });
  const leaveOut = (amount: number, why: string) =>
    amount > 0 && remark(`The tests of ${count(amount, "item")} were not run: ${why}.`);
  leaveOut(suites.length - current.length, "what is sent is not the version in the work tree");
  if (!mayRun) leaveOut(current.length, "this server runs no code");
  if (!mayRun || current.length === 0) return;

  const { runSuites } = await import("../testing/run-suites.ts");
  const { playbooks } = await withRunner(context, (runner) => runSuites(current, runner, context));
  for (const result of playbooks) {
    const { entry } = sentFor(result);
    entry.tests = result.tests;
    if (result.status === "pass") continue;
    const message = hint`it fails \`soarctl test\`; fix that, or send it anyway with --no-test`;
    Object.assign(entry, {
      status: "refused",
      message: [message, result.message].filter(Boolean).join("\n"),
      exitCode: ExitCode.no,
    });
  }
}
