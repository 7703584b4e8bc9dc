import { functionName, isAction } from "../../playbook/blocks.ts";
import type { Block } from "../../playbook/schema.ts";
import { readsByBlock } from "../datapaths.ts";
import type { Rule } from "../rule.ts";
import { nameOf } from "../wording.ts";

export const untestedPrompt: Rule = {
  name: "untested-prompt",
  summary: "An action follows a prompt, and nothing tests the prompt on the way.",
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
        code.snippets.some(
          (snippet) =>
            snippet.block === block &&
            (snippet.text.includes(`${name}:`) || /\b(success|results)\b[^=]/.test(snippet.bare)),
        );
      const untested = new Set(graph.successors(prompt));
      for (const block of untested) {
        if (block.type === "prompt" || tests(block)) continue;
        if (isAction(block) && block.data.actionType !== "investigate") {
          yield {
            message: `it runs whatever becomes of the prompt ${nameOf(prompt)}; first test \`${name}:action_result.status\` or the answer in a decision`,
            block,
          };
          break;
        }
        for (const next of graph.successors(block)) untested.add(next);
      }
    }
  },
};
