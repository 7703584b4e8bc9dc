// Why a run went as it did, from its log, its action runs and the graph that ran.
import { blocksBehind, type Problem, type Step, traceRun } from "../analysis/trace.ts";
import { blockPython } from "../compile/block-python.ts";
import type { Finding } from "../lint/rule.ts";
import { OutsideError } from "../platform/errors.ts";
import { hint } from "../platform/hint.ts";
import { functionName } from "../playbook/blocks.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { classicGraphOf } from "../project/classic.ts";
import type { Scenario } from "../run/scenario.ts";
import { unlessStatus } from "../soar/answer.ts";
import { connectSoar, type Row, type SoarClient } from "../soar/client.ts";
import { PRETTY, where } from "../soar/filters.ts";
import { actionRunsOf, appRunsOf, isFinished, logOf } from "../soar/runs.ts";
import { pageScoped, readScoped } from "../soar/scoped.ts";
import type { InstanceContext } from "../sources/context.ts";
import type { RecordContext } from "../testing/record/recording.ts";
import { openRevision, type Revision } from "./revision.ts";
import type { Read } from "./run-inputs.ts";
import { instanceFindings } from "./validate.ts";

interface StatusAndMessage {
  status: string;
  message: string;
}

export interface ExplainedProblem {
  kind: Problem["kind"];
  block: string;
  message: string;
  /** Of the `.py`, for an exception. */
  line?: number;
  code: string;
  /** What its datapaths held, or those of the blocks that its join waits for, where SOAR's records say. */
  reads: (Read & { more?: number })[];
  log: string[];
  actions: (StatusAndMessage & {
    action_run_id: number;
    action: string;
    assets: (StatusAndMessage & { asset: string; result_summary: unknown; result_data: unknown })[];
  })[];
  findings: Finding[];
}

export interface Explanation {
  run: { id: number; status: string; container_id: number; playbook_id: number; playbook: string };
  path: { block: string; evidence: Step["evidence"]; has_problem: boolean }[];
  /** The likeliest cause first. */
  problems: ExplainedProblem[];
  other_problems: string[];
  children: { id: number; playbook: string; status: string }[];
  /** What went wrong and belongs to no block. */
  errors: string[];
  notes: string[];
  /** Repeats a run that had a problem, offline. */
  scenario?: Scenario;
}

export interface BlockEvidence extends Pick<ExplainedProblem, "block" | "reads" | "log" | "actions" | "findings"> {
  isInferred: boolean;
  problem?: Pick<ExplainedProblem, "kind" | "message" | "line">;
}

export interface RunEvidence {
  playbook: Playbook;
  python: string;
  blocks: BlockEvidence[];
}

/** What fits an assistant's context. The rest is one call away, and the answer says how much there is. */
const SHOWN = { problems: 3, logLines: 20, actionRuns: 3, children: 20, values: 20, scenarioCharacters: 8000 };

export async function readRun(id: number, context: InstanceContext) {
  const soar = await connectSoar(context);
  const run = await readScoped(soar, "playbook_run", id, PRETTY);
  // The run names the revision that ran, whose graph may differ from today's.
  const [revision, log, actionRuns, children] = await Promise.all([
    openRevision(Number(run.playbook), context),
    logOf(soar, run),
    actionRunsOf(soar, run),
    pageScoped(soar, "playbook_run", { ...where({ parent_run: id }), ...PRETTY }, SHOWN.children).catch(
      unlessStatus(400),
    ),
  ]);
  const actions = actionRuns.map(({ name, status, message }) => ({
    name: String(name),
    status: String(status),
    message: String(message ?? ""),
  }));
  return { soar, run, revision, log, actionRuns, actions, children };
}

type ReadRun = Awaited<ReturnType<typeof readRun>>;

export async function explainRun(read: ReadRun, context: RecordContext): Promise<Explanation> {
  const { soar, run, revision, log, actionRuns, actions, children } = read;
  const [{ item }, { id }] = [revision, run];
  const trace = item.kind === "playbook" ? traceRun(item.playbook, log, actions, isFinished(run)) : undefined;
  const problems = trace?.problems ?? [];
  const [findings, inputs] =
    problems.length > 0 ? await Promise.all([bestFindings(revision, context), bestInputs(read, context)]) : [[]];
  const isTooLong = JSON.stringify(inputs?.scenario ?? {}).length > SHOWN.scenarioCharacters;

  const blamed = new Set(problems.map(({ block }) => block));
  const described = problems.slice(0, SHOWN.problems).map(async (problem) => {
    const blocks = blocksBehind(problem);
    const readers = problem.kind === "join-never-opened" ? problem.missing : blocks;
    return {
      ...faultOf(problem),
      block: problem.block.data.functionName,
      code: item.kind === "playbook" ? blocks.map(({ id }) => blockPython(item, id).python).join("\n\n") : "",
      reads: readers
        .flatMap((block) => inputs?.readBy(block) ?? [])
        .map(({ datapath, values }) => ({
          datapath,
          values: values.slice(0, SHOWN.values),
          more: values.length > SHOWN.values ? values.length - SHOWN.values : undefined,
        })),
      ...(await evidenceOn(blocks, trace?.path ?? [], actionRuns, findings, soar)),
    };
  });
  // Custom code can start an action under a name of its own.
  const onPath = new Set(trace?.path.map(({ block }) => functionName(block)));
  const strayFailures = actions.filter(({ name, status }) => status === "failed" && !onPath.has(name));
  return {
    run: {
      id,
      status: run.cancelled ? "cancelled" : String(run.status),
      container_id: Number(run.container),
      playbook_id: item.id,
      playbook: item.name,
    },
    path: (trace?.path ?? []).map(({ block, evidence }) => ({
      block: block.data.functionName,
      evidence,
      has_problem: blamed.has(block),
    })),
    problems: await Promise.all(described),
    other_problems: problems
      .slice(SHOWN.problems)
      .map((problem) => `${problem.block.data.functionName}: ${causeOf(problem)}`),
    children: (children?.rows ?? [])
      .filter((child) => child.parent_run === id)
      .map((child) => ({
        id: child.id,
        playbook: String(child._pretty_playbook ?? child.playbook),
        status: String(child.status),
      })),
    errors: lastLines([
      ...strayFailures.map(({ name, message }) => `${name}: ${message}`),
      ...(problems.length > 0 ? [] : log.filter(({ isError }) => isError).map(({ message }) => message)),
      ...(problems.length === 0 && run.status === "failed" && run.message ? [String(run.message)] : []),
    ]),
    notes: [
      revision.staleness,
      !trace && "it is a classic playbook, so there is no graph to follow",
      trace?.path.every(({ evidence }) => evidence !== "log") &&
        "the log names no block, so the path shows only what led to an action; switch on the playbook's logging for all of it",
      isTooLong && hint`its data is too long to give as a scenario; \`soarctl test record ${id}\` writes it to a test`,
    ].filter((note) => typeof note === "string"),
    scenario: isTooLong ? undefined : inputs?.scenario,
  };
}

/** All that is known of each block on the path, and not only of those at fault. */
export async function evidenceOf(read: ReadRun, { problems: explained }: Explanation): Promise<RunEvidence> {
  const { soar, run, revision, log, actionRuns, actions } = read;
  const { item } = revision;
  const isClassic = item.kind !== "playbook";
  const playbook = isClassic ? classicGraphOf({}, item.python).playbook : item.playbook;
  // A classic playbook's graph does not say what its joins wait for.
  const { path, problems } = traceRun(playbook, log, actions, isFinished(run) && !isClassic);
  const findings = explained.flatMap((problem) => problem.findings);
  const blocks: BlockEvidence[] = [];
  for (const block of new Set([...path, ...problems].map((one) => one.block))) {
    const problem = problems.find((one) => one.block === block);
    blocks.push({
      block: block.data.functionName,
      isInferred: path.some((step) => step.block === block && step.evidence === "inferred"),
      problem: problem && faultOf(problem),
      reads: explained.find((one) => one.block === block.data.functionName)?.reads ?? [],
      ...(await evidenceOn([block], path, actionRuns, [...new Set(findings)], soar)),
    });
  }
  return { playbook, python: item.python, blocks };
}

function faultOf(problem: Problem): Pick<ExplainedProblem, "kind" | "message" | "line"> {
  return {
    kind: problem.kind,
    message: causeOf(problem),
    line: problem.kind === "exception" ? problem.line : undefined,
  };
}

/** An instance that is failing runs may fail to give its catalogue too, and the run is still worth explaining. */
function bestFindings({ soar, item }: Revision, context: InstanceContext): Promise<Finding[]> {
  return instanceFindings(soar, item, context, { live: true }).catch((error) => {
    if (!(error instanceof OutsideError)) throw error;
    context.remark(`Assets and actions were not checked: ${error.message}`);
    return instanceFindings(soar, item, context, { live: false });
  });
}

/** It reads more kinds of record than the rest, and an account may lack one. */
async function bestInputs({ soar, run, revision: { item } }: ReadRun, context: RecordContext) {
  if (item.kind !== "playbook" || !isFinished(run) || run.cancelled) return undefined;
  const { inputsOfRun } = await import("./run-inputs.ts");
  return inputsOfRun(soar, run, item, context).catch((error) => {
    if (!(error instanceof OutsideError)) throw error;
    context.remark(`What the blocks read is not shown: ${error.message}`);
    return undefined;
  });
}

function causeOf(problem: Problem): string {
  if (problem.kind === "action-pending") return "its action or prompt has not finished";
  if (problem.kind !== "join-never-opened") return problem.message;
  if (problem.missing.length === 0)
    return "the run came to the join before all that it waits for had finished, and never came again";
  const names = problem.missing.map(({ data }) => data.functionName).join(" and ");
  return `it waits for ${names}, which never started any work; see that it does, or mark it as not required in the join's settings (\`optional\` in a spec)`;
}

async function evidenceOn(blocks: Block[], path: Step[], actionRuns: Row[], findings: Finding[], soar: SoarClient) {
  const own = actionRuns.filter(({ name }) => blocks.some((block) => functionName(block) === name));
  const results = own.slice(-SHOWN.actionRuns).map(async (actionRun) => ({
    action_run_id: actionRun.id,
    action: String(actionRun.action),
    status: String(actionRun.status),
    message: String(actionRun.message ?? ""),
    assets: (await appRunsOf(soar, actionRun)).map((row) => ({
      asset: String(row._pretty_asset ?? row.asset),
      status: String(row.status),
      message: String(row.message ?? ""),
      result_summary: row.result_summary ?? null,
      result_data: row.result_data ?? null,
    })),
  }));
  return {
    log: lastLines(
      path.filter(({ block }) => blocks.includes(block)).flatMap(({ log }) => log.map(({ message }) => message)),
    ),
    actions: await Promise.all(results),
    findings: findings.filter((finding) => blocks.some(({ data }) => data.functionName === finding.block)),
  };
}

function lastLines(lines: string[]): string[] {
  const cut = lines.length - SHOWN.logLines;
  return cut > 0 ? [`(${cut} earlier lines are in the run's log)`, ...lines.slice(cut)] : lines;
}
