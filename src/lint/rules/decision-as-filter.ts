import { isAction, isAsynchronous } from "../../playbook/blocks.ts";
import type { Comparison } from "../../playbook/conditions.ts";
import { filledComparisons, isUnary } from "../../playbook/conditions.ts";
import { type Datapath, parseDatapath, sourceOf } from "../../playbook/datapath.ts";
import type { Graph } from "../../playbook/graph.ts";
import type { Block } from "../../playbook/schema.ts";
import { reachedFrom } from "../../playbook/walks.ts";
import { readsByBlock } from "../datapaths.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { nameOf, quoted } from "../wording.ts";

export const decisionAsFilter: Rule = {
  name: "decision-as-filter",
  summary: "An action behind a decision works on all the rows that the decision tested.",
  why: "A decision passes every row on as soon as one matches, so the action also runs on those that did not.",
  *check(subject) {
    const { graph } = subject;
    const reads = readsByBlock(subject);
    for (const decision of graph.blocks) {
      if (decision.type !== "decision") continue;
      for (const [index, condition] of (decision.data.conditions ?? []).entries()) {
        const tested = condition.type === "else" ? [] : filledComparisons(condition).flatMap(rowsTestedBy);
        if (tested.length === 0) continue;
        for (const action of actionsBehind(graph, graph.successors(decision, index))) {
          const read = reads
            .get(action)
            ?.find(({ use, datapath }) => use === "parameter" && tested.some((test) => isSameRows(test, datapath)));
          if (read)
            yield onField(
              read,
              `it runs on every row of ${quoted(read.value)}, not only on those that matched in ${nameOf(decision)}; use a filter, and read its \`filtered-data\``,
            );
        }
      }
    }
  },
};

/** A test that a value is present does not count, since rows without one are skipped anyway. */
function rowsTestedBy({ param, op, value }: Comparison): Datapath[] {
  if (isUnary(op) || ["", "None", "[]"].includes(String(value ?? ""))) return [];
  return [param, value]
    .flatMap((side) => parseDatapath(side) ?? [])
    .filter(({ path }) => path.includes("*") || /^summary\./.test(path));
}

function isSameRows(tested: Datapath, read: Datapath): boolean {
  const isPerRow = read.path.includes("*") ? tested.path.includes("*") : /^parameter\./.test(read.path);
  return isPerRow && sourceOf(tested) === sourceOf(read) && tested.filter?.block === read.filter?.block;
}

/** The actions, up to the next test or asynchronous call. */
function actionsBehind(graph: Graph, first: Block[]): Block[] {
  const passesOn = (block: Block) =>
    block.type === "format" || block.type === "prompt" || (block.type === "utility" && !isAsynchronous(block));
  return reachedFrom(first, (block) => (passesOn(block) ? graph.successors(block) : [])).filter(isAction);
}
