// Gathers all that a replay needs from the instance, and redacts it before anything else sees it.
import { posix } from "node:path";
import type { Program } from "../../run/program.ts";
import type { Row, SoarClient } from "../../soar/client.ts";
import { valuesIn } from "../../soar/run-values.ts";
import { isFinished } from "../../soar/runs.ts";
import { readScoped } from "../../soar/scoped.ts";
import type { Concealer, InstanceContext } from "../../sources/context.ts";
import { concealSecretsOfCallees } from "./callee-secrets.ts";
import { caseAtStart, listsNamedIn } from "./case.ts";
import type { Part, Replayed } from "./expectation.ts";
import { callerOf, readRun } from "./instance-run.ts";
import { actionAnswers, childAnswer } from "./mocks.ts";
import type { Recording } from "./replay.ts";

/** The gate's redaction, passed in from above. */
export interface RecordContext extends InstanceContext, Concealer {
  redact<Data>(data: Data): Data;
  isRedacted(data: unknown): boolean;
}

export async function recordingOf(soar: SoarClient, row: Row, program: Program, context: RecordContext) {
  const [container, read] = await Promise.all([
    readScoped(soar, "container", Number(row.container)),
    partsFrom(soar, row, program),
  ]);
  const [atStart, lists] = await Promise.all([
    caseAtStart(soar, container, row),
    listsNamedIn(soar, read.map(({ code }) => code.python).join("\n")),
    concealSecretsOfCallees(soar, read, context),
  ]);
  // Redacted as records, since under a block named `reset_password` all of a mock would pass for a secret.
  const found = { given: { ...atStart, lists }, runs: read.map(({ run }) => run) };
  const runRows = found.runs.flatMap(({ row, children }) => [row, ...children]);
  context.conceal([found, runRows.map(({ inputs, outputs }) => [valuesIn(inputs), valuesIn(outputs)])]);
  const { given, runs } = context.redact(found);
  const parts = read.map(({ code }, at) => ({ code, run: runs[at] })) as Replayed;

  const replayed = new Set(runs.map((run) => run.row.id));
  const answered = parts.flatMap(({ code, run }) => [
    ...run.actions.flatMap(actionAnswers),
    ...run.children
      .filter(({ id }) => !replayed.has(id))
      .map((child) => {
        const isBlock = Object.hasOwn(code.functions, callerOf(child));
        return childAnswer(isBlock ? callerOf(child) : posix.basename(String(child._pretty_playbook)), child);
      }),
  ]);
  const recording: Recording = { program, parts, given, answered, isRedacted: context.isRedacted };
  return { recording, container };
}

/** A child that the repository holds is replayed too, unless it had another container or did not come to its end. */
async function partsFrom(soar: SoarClient, row: Row, program: Program): Promise<Part[]> {
  const run = await readRun(soar, row);
  const below = run.children.map((child) => {
    const reference = [child._pretty_scm_name, child._pretty_playbook].filter(Boolean).join("/");
    const isWhole = child.container === row.container && isFinished(child) && !child.cancelled;
    const callee = isWhole && child.id > row.id && program.callee("playbook", reference);
    return callee ? partsFrom(soar, child, callee) : [];
  });
  return [{ code: program, run }, ...(await Promise.all(below)).flat()];
}
