// The tests of what a push would send.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ExitCode } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { count, decodeText } from "../platform/text.ts";
import { type RunnerContext, withRunner } from "../run/with-runner.ts";
import type { SourceContext } from "../sources/context.ts";
import type { Pair } from "../sources/pair.ts";
import type { PlaybookOrFunction } from "../sources/playbook-or-function.ts";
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
  const inWorkTree = steps.flatMap(({ item, filled, entry, comparison: { local, repoPath } }) => {
    if (!local || entry.exitCode) return [];
    const file = copy.isOnDisk ? local.pythonPath : join(copy.folder, `${repoPath}.py`);
    return (item || filled) && existsSync(workspace.locate(file)) ? { file, entry, item, filled, local } : [];
  });
  type Step = (typeof inWorkTree)[number];
  const sent = inWorkTree.filter(({ item }) => item);
  if (sent.length === 0) return;
  const byKey = new Map(inWorkTree.map((one) => [pairKey(one.file, workspace), one]));
  const stepFor = ({ path }: { path: string }) => byKey.get(pairKey(path, workspace));
  const suites = findSuites(
    sent.map(({ file }) => file),
    workspace,
  );
  // The tests are those of the work tree, and so say nothing of another version.
  const isCurrent = ({ file, local }: Step) => copy.isOnDisk || decodeText(workspace.read(file), file) === local.python;
  const current = suites.filter((suite) => isCurrent(stepFor(suite) as Step));
  const leaveOut = (amount: number, why: string) =>
    amount > 0 && remark(`The tests of ${count(amount, "item")} were not run: ${why}.`);
  leaveOut(suites.length - current.length, "what is sent is not the version in the work tree");
  if (!mayRun) leaveOut(current.length, "this server runs no code");
  if (!mayRun || current.length === 0) return;

  // Filling changes what runs: it adds defaults, and tests for missing values.
  const instead = (pair: Pair) => {
    const step = stepFor(pair);
    return step?.filled && isCurrent(step) ? withText(pair, step.filled) : undefined;
  };
  const { runSuites } = await import("../testing/run-suites.ts");
  const { playbooks } = await withRunner(context, (runner) => runSuites(current, runner, context, { instead }));
  for (const result of playbooks) {
    const { entry, filled } = stepFor(result) as Step;
    entry.tests = result.tests;
    if (result.status === "pass") continue;
    const message = filled
      ? hint`it fails \`soarctl test\` with its blocks filled, which \`soarctl check --live --fix\` does in the files; fix that, or send it anyway with --no-test`
      : hint`it fails \`soarctl test\`; fix that, or send it anyway with --no-test`;
    Object.assign(entry, {
      status: "refused",
      message: [message, result.message].filter(Boolean).join("\n"),
      exitCode: ExitCode.no,
    });
  }
}

function withText(pair: Pair, { json, python }: PlaybookOrFunction): Pair {
  const holding = (file: Pair["json"], text: string) => file && { path: file.path, read: () => Buffer.from(text) };
  return { ...pair, json: holding(pair.json, json), python: holding(pair.python, python) };
}
