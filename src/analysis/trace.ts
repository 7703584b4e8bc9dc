// Follows a run through the graph. SOAR records no path, so it is read from the log and the actions that the run started.

import { functionName, isAction } from "../playbook/blocks.ts";
import { Graph } from "../playbook/graph.ts";
import { hasJoin, Joins } from "../playbook/joins.ts";
import type { Block, Playbook } from "../playbook/schema.ts";
import { dialectOf } from "../playbook/versions/dialect.ts";
import { reachedFrom } from "../playbook/walks.ts";

export interface LogLine {
  message: string;
  isError: boolean;
}

/** An action or prompt, under the name of the block that started it. */
export interface StartedAction {
  name: string;
  status: string;
  message: string;
}

export interface Step {
  block: Block;
  /** `inferred`: nothing recorded the block, but a later one cannot be reached without it. */
  evidence: "log" | "action" | "inferred";
  /** The lines from the block's start to the next block's. */
  log: LogLine[];
}

export type Problem =
  | { kind: "exception"; block: Block; message: string; line?: number }
  | { kind: "error" | "action-failed" | "action-pending"; block: Block; message: string }
  | { kind: "join-never-opened"; block: Block; missing: Block[] };

const ENTERED = /(?:^|\s)(\w+)\(\) called\s*$/;
const QUOTED_NAME = /'(\w+)'/;
const FRAME = /File "[^"\n]*", line (\d+), in (\w+)/g;

/** Problems come with the likeliest cause first. */
export function traceRun(playbook: Playbook, log: LogLine[], actions: StartedAction[], hasEnded: boolean) {
  const graph = new Graph(playbook);
  const steps = new Map<Block, Step>();
  const visit = (block: Block, evidence: Step["evidence"]) => {
    const step = steps.get(block) ?? { block, evidence, log: [] };
    steps.set(block, step);
    return step;
  };
  /** Also enters the blocks above, as far as there is only one way down. */
  const visitWithAncestors = (block: Block, evidence: Step["evidence"]) => {
    const chain = reachedFrom([block], (link) => {
      const [only, another] = graph.predecessors(link);
      return only && !another && link.type !== "end" && !steps.has(only) ? [only] : [];
    });
    for (const link of chain.slice(1).reverse()) visit(link, "inferred");
    return visit(block, evidence);
  };

  const raised: Problem[] = [];
  const logged: Problem[] = [];
  const joinsEntered = new Set<Block>();
  let current: Step | undefined;
  for (const line of withWholeTracebacks(log)) {
    const name = line.isError ? "" : (ENTERED.exec(line.message)?.[1] ?? "");
    const owner = graph.ownerOf(name);
    const exception = line.isError ? exceptionIn(line.message, graph) : undefined;
    if (owner?.role === "block") current = visitWithAncestors(owner.block, "log");
    else if (owner?.role === "join") joinsEntered.add(owner.block);
    // An action reports when it ends, by which time other blocks may have started.
    const quoted = line.isError ? graph.named(QUOTED_NAME.exec(line.message)?.[1] ?? "") : undefined;
    const step = exception ? visitWithAncestors(exception.block, "log") : ((quoted && steps.get(quoted)) ?? current);
    step?.log.push(line);
    if (exception) raised.push(exception);
    else if (line.isError && step) logged.push({ kind: "error", block: step.block, message: line.message });
  }

  const failed: Problem[] = [];
  const pending: Problem[] = [];
  for (const { name, status, message } of actions) {
    const block = graph.named(name);
    if (!block) continue;
    visitWithAncestors(block, "action");
    if (status === "failed") failed.push({ kind: "action-failed", block, message });
    else if (status !== "success") pending.push({ kind: "action-pending", block, message });
  }

  const closed = hasEnded ? closedJoins(graph, steps, joinsEntered, actions) : [];
  const rank = ({ block }: Step) => Number(block.type === "end");
  return {
    path: [...steps.values()].sort((a, b) => rank(a) - rank(b)),
    problems: firstForEachBlock([...raised, ...failed, ...closed, ...logged, ...pending]),
  };
}

/** The blocks whose code and log show a problem. */
export function blocksBehind(problem: Problem): Block[] {
  return problem.kind === "join-never-opened" ? [...problem.missing, problem.block] : [problem.block];
}

function firstForEachBlock(problems: Problem[]): Problem[] {
  const covered = new Set<Block>();
  return problems.filter((problem) => {
    const isNew = !covered.has(problem.block);
    for (const block of blocksBehind(problem)) covered.add(block);
    return isNew;
  });
}

/** A traceback may be logged a line at a time. It goes on until a line that is not indented. */
function withWholeTracebacks(log: LogLine[]): LogLine[] {
  const lines: LogLine[] = [];
  let open: LogLine | undefined;
  for (const line of log) {
    const whole = open && line.isError ? open : { ...line };
    if (whole === open) whole.message += `\n${line.message}`;
    else lines.push(whole);
    const goesOn = whole === open ? /^\s/.test(line.message) : line.message.trimEnd().endsWith("recent call last):");
    open = line.isError && goesOn ? whole : undefined;
  }
  return lines;
}

/** A traceback's innermost frame that belongs to a block. */
function exceptionIn(message: string, graph: Graph): Problem | undefined {
  for (const [, line, name = ""] of [...message.matchAll(FRAME)].reverse()) {
    const block = graph.ownerOf(name)?.block;
    if (block)
      return { kind: "exception", block, line: Number(line), message: message.trim().split("\n").at(-1) ?? "" };
  }
  return undefined;
}

/** Joins that the run came to, and that wait for a block which never started its work. */
function closedJoins(
  graph: Graph,
  steps: Map<Block, Step>,
  joinsEntered: Set<Block>,
  actions: StartedAction[],
): Problem[] {
  const joins = new Joins(graph, dialectOf(graph.playbook));
  const started = new Set(actions.map(({ name }) => name));
  const isLogged = [...steps.values()].some(({ block, evidence }) => block.type === "start" && evidence === "log");
  // With logging off, only actions and prompts leave a record.
  const neverStarted = (block: Block) =>
    isAction(block) || block.type === "prompt" ? !started.has(functionName(block)) : isLogged && !steps.has(block);
  return graph.blocks.flatMap((block): Problem[] => {
    if (!hasJoin(graph, block) || steps.has(block)) return [];
    const { awaited } = joins.of(block);
    const missing = awaited.filter(neverStarted);
    // Code that the user took over need not log its name.
    if (block.customCode && missing.length === 0) return [];
    const wasReached =
      joinsEntered.has(block) || (!isLogged && missing.length > 0 && awaited.some((one) => steps.has(one)));
    return wasReached ? [{ kind: "join-never-opened", block, missing }] : [];
  });
}
