import { filledComparisons, functionName } from "../../playbook/blocks.ts";
import type { Graph } from "../../playbook/graph.ts";
import type { Block, Comparison } from "../../playbook/schema.ts";
import { changesSomething } from "../actions.ts";
import { codeOf, type Snippet } from "../code.ts";
import { readsByBlock } from "../datapaths.ts";
import type { Rule } from "../rule.ts";
import { nameOf } from "../wording.ts";

export const untestedPrompt: Rule = {
  name: "untested-prompt",
  summary: "An action follows a prompt, and nothing on the way tests that it was answered.",
  why: "A prompt calls back when it is refused, cancelled or timed out too, so the action runs without approval.",
  *check(subject) {
    const { graph, flow, code } = subject;
    const prompts = flow.order.filter(({ type }) => type === "prompt");
    const reads = prompts.length > 0 ? readsByBlock(subject) : undefined;
    for (const prompt of prompts) {
      const name = functionName(prompt);
      const tests = (block: Block) =>
        reads
          ?.get(block)
          ?.some(({ datapath, use }) => datapath.block === name && (use === "condition" || use === "code-input")) ||
        looksAt(name, codeOf(block, code));
      const untested = new Set(graph.successors(prompt));
      for (const block of untested) {
        if (block.type === "prompt") continue;
        const isTest = tests(block);
        if (!isTest && changesSomething(block)) {
          yield {
            message: `it runs even if the prompt ${nameOf(prompt)} is cancelled or times out; first test that \`${name}:action_result.status\` is success, or that the answer is the one you need`,
            block,
          };
          break;
        }
        for (const next of isTest ? openToSilence(block, name, graph) : graph.successors(block)) untested.add(next);
      }
    }
  },
};

/** What follows a test such as `!= "No"`, which no answer at all passes too. */
function openToSilence(block: Block, prompt: string, graph: Graph): Block[] {
  const [first] = block.type === "decision" ? (block.data.conditions ?? []) : [];
  const tests = first ? filledComparisons(first) : [];
  const isOpen = ({ param, op, value }: Comparison) =>
    op === "!=" &&
    String(param).startsWith(`${prompt}:action_result.summary.response`) &&
    !["", "None"].includes(String(value ?? ""));
  return tests.length > 0 && tests.every(isOpen) ? graph.successors(block, 0) : [];
}

/** Custom code can read the answer by its datapath, or from the arguments of the callback. */
function looksAt(prompt: string, snippet: Snippet | undefined): boolean {
  return !!snippet && (snippet.text.includes(`${prompt}:`) || /\b(success|results)\b[^=]/.test(snippet.bare));
}
