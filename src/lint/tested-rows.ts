// The blocks that a test of some rows lets through, and what they then read of those rows.
import { codeOf } from "../analysis/code.ts";
import {
  calleeOf,
  callsCustomFunction,
  conditionsOf,
  functionName,
  isAction,
  isAsynchronous,
} from "../playbook/blocks.ts";
import { type Comparison, filledComparisons, isUnary } from "../playbook/conditions.ts";
import { type Datapath, parseDatapath, sourceOf, stepsOf } from "../playbook/datapath.ts";
import type { Block } from "../playbook/schema.ts";
import { reachedFrom } from "../playbook/walks.ts";
import { readsByBlock } from "./datapaths.ts";
import type { Read, Subject } from "./subject.ts";

export interface RowTest {
  datapath: Datapath;
  /** It asks only whether there is a value. */
  isPresence: boolean;
}

export interface TestedRead {
  /** The decision or filter, and the index of its condition. */
  owner: Block;
  index: number;
  test: RowTest;
  read: Read;
}

/** For each block that works on tested rows as they were before the test, the first such read that `counts`. */
export function* readsOfTestedRows(
  subject: Subject,
  type: "decision" | "filter",
  counts: (found: TestedRead) => boolean,
): Iterable<TestedRead> {
  const { graph } = subject;
  for (const owner of graph.blocks) {
    if (owner.type !== type) continue;
    const next = (block: Block) => (passesOn(block, subject) ? graph.successors(block) : []);
    for (const [index, condition] of conditionsOf(owner).entries()) {
      if (condition.type === "else") continue;
      let tests: RowTest[] | undefined;
      for (const block of reachedFrom(graph.successors(owner, index), next)) {
        const reads = (worksOnRows(block) && readsByBlock(subject).get(block)) || [];
        // A block that reads a filter's matches too wants the rest on purpose.
        if (reads.length === 0 || reads.some(({ datapath }) => datapath.filter?.block === functionName(owner)))
          continue;
        tests ??= filledComparisons(condition).flatMap((comparison) => rowTestsIn(comparison, subject));
        const found = tests
          .flatMap((test) => reads.map((read) => ({ owner, index, test, read })))
          .find((one) => coversTestedRows(one, subject) && counts(one) && !testsAgain(one, subject));
        if (found) yield found;
      }
    }
  }
}

function rowTestsIn(comparison: Comparison, subject: Subject): RowTest[] {
  const { param, op, value } = comparison;
  const isPresence = isUnary(op) ? !/true|false/i.test(String(op)) : ["", "None", "[]"].includes(String(value ?? ""));
  return [param, value].flatMap((side) => {
    const datapath = parseDatapath(side);
    return datapath && hasRows(datapath, subject) ? { datapath, isPresence } : [];
  });
}

/** An action that fetches or makes one thing, such as `get ticket`, as against `get tickets` or `run query`. */
const GIVES_ONE_ROW = /^(get|create|update) .*[^s]$/;

/** An action has one result for each set of parameters, and a prompt only ever one. */
function hasRows(datapath: Datapath, subject: Subject): boolean {
  if (isPort(datapath)) return true;
  const { path } = datapath;
  const producer = subject.graph.named(datapath.block ?? "");
  if (!producer || !isAction(producer)) return path.includes("*");
  const inResult = GIVES_ONE_ROW.test(producer.data.action ?? "") ? path.replace(/^data\.\*/, "") : path;
  if (inResult.includes("*")) return true;
  if (!/^summary\.|^status$|^data\./.test(path)) return false;
  return !!(producer.userCode || producer.customCode) || columnsGivenTo(producer, subject).length > 0;
}

/** The parameters that an action runs once for each row of. */
function columnsGivenTo(action: Block, subject: Subject): Read[] {
  const isOneValue = ({ kind, path }: Datapath) =>
    !path.includes("*") && ["container", "finding", "formatted_data"].includes(kind);
  return (readsByBlock(subject).get(action) ?? []).filter(
    ({ use, datapath }) => use === "parameter" && !isOneValue(datapath),
  );
}

/** The inputs and outputs of playbooks are lists, which are read without a `*`. */
const isPort = ({ kind }: Datapath) => kind === "playbook_input" || kind === "playbook_output";

/** The rows themselves, or what an action was given to make them: the links, say, whose reputation is tested. */
function coversTestedRows({ test, read }: TestedRead, subject: Subject): boolean {
  if (read.use === "template" || read.use === "loop") return false;
  if (isSameRows(test.datapath, read.datapath)) return true;
  const producer = subject.graph.named(test.datapath.block ?? "");
  if (!producer || !isAction(producer) || test.isPresence || !hasRows(read.datapath, subject)) return false;
  // With columns from two sources, a result stands for a pair of rows, and judges neither by itself.
  const columns = columnsGivenTo(producer, subject);
  return (
    columns.some(({ value }) => value === read.value) &&
    columns.every(({ datapath }) => sourceOf(datapath) === sourceOf(read.datapath))
  );
}

function isSameRows(tested: Datapath, read: Datapath): boolean {
  const isPerRow =
    isPort(read) || (read.path.includes("*") ? tested.path.includes("*") : /^parameter\./.test(read.path));
  return isPerRow && sourceOf(tested) === sourceOf(read) && tested.filter?.block === read.filter?.block;
}

/** The walk ends at the next test of rows, or call of an app, child or function. An analyst's answer picks no rows. */
function passesOn(block: Block, subject: Subject): boolean {
  if (block.type === "decision")
    return !(readsByBlock(subject).get(block) ?? []).some(({ datapath }) => hasRows(datapath, subject));
  return ["format", "prompt", "code"].includes(block.type) || (block.type === "utility" && !isAsynchronous(block));
}

function worksOnRows(block: Block): boolean {
  // The community's `debug` only logs what it is given.
  if (callsCustomFunction(block)) return !calleeOf(block)?.endsWith("/debug");
  return isAction(block) || block.type === "playbook" || block.type === "code";
}

/** Code that can see the tested field, and branches, may pick the rows by itself. */
function testsAgain({ test, read: { block } }: TestedRead, subject: Subject): boolean {
  const text = codeOf(block, subject.code)?.text ?? "";
  if (!/^[^#\n]*\bif\b/m.test(text)) return false;
  const field = String(stepsOf(test.datapath).findLast((step) => step !== "*"));
  const reads = readsByBlock(subject).get(block) ?? [];
  return text.includes(field) || reads.some(({ value }) => value === test.datapath.text);
}
