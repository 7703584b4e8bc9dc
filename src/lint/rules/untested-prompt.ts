import { codeOf, type Snippet } from "../../analysis/code.ts";
import { readPython } from "../../languages/python/read.ts";
import { functionName, isAction } from "../../playbook/blocks.ts";
import type { Comparison } from "../../playbook/conditions.ts";
import { filledComparisons } from "../../playbook/conditions.ts";
import type { Graph } from "../../playbook/graph.ts";
import type { Block } from "../../playbook/schema.ts";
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
      // The prompt, and the code blocks whose outputs may carry its answer on to a test.
      const informed = new Set([name]);
      const untested = new Set(graph.successors(prompt));
      for (const block of untested) {
        if (block.type === "prompt") continue;
        const uses = (reads?.get(block) ?? []).filter(({ datapath }) => informed.has(datapath.block ?? ""));
        const snippet = codeOf(block, code);
        const sees = uses.some(({ use }) => use === "code-input") || looksAt(name, snippet);
        if (sees && block.type === "code") informed.add(functionName(block));
        const isTest = uses.some(({ use }) => use === "condition") || (sees && canStop(block, snippet));
        if (!isTest && (asksConsent(prompt) ? isAction(block) : changesSomething(block))) {
          yield {
            message: `it runs even if the prompt ${nameOf(prompt)} is cancelled or times out; first test that \`${name}:action_result.status\` is success, or that the answer is the one you need`,
            block,
          };
          continue;
        }
        for (const next of isTest ? passedWithNoAnswer(block, name, graph) : graph.successors(block))
          untested.add(next);
      }
    }
  },
};

/** What follows a test such as `!= "No"`, which no answer at all passes too. */
function passedWithNoAnswer(block: Block, prompt: string, graph: Graph): Block[] {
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
  return (
    !!snippet &&
    (snippet.text.includes(`${prompt}:`) || ["success", "results"].some((name) => readsVariable(snippet.text, name)))
  );
}

/** Code that only passes the answer on tests nothing. In an action's own code, any branch may empty its parameters. */
function canStop(block: Block, snippet: Snippet | undefined): boolean {
  const stops = block.type === "code" && !block.customCode ? ["return", "raise", "assert"] : ["if", "raise", "assert"];
  const { nodes, calls } = readPython(snippet?.text ?? "");
  return (
    nodes.some(({ type }) => stops.includes(type)) || calls.some(({ name }) => /(^|\.)(discontinue|exit)$/.test(name))
  );
}

function readsVariable(code: string, name: string): boolean {
  return readPython(code, code.includes(name)).names.some(
    (one) => one.name === name && one.node.parent?.type !== "ParamList",
  );
}

/** After a yes-or-no question even a look-up needs the answer; after any other, only what changes something. */
function asksConsent(prompt: Block): boolean {
  return (
    prompt.type === "prompt" && (prompt.data.responses ?? []).some(({ responseType }) => responseType === "yes/no")
  );
}

/** Apps file some of their writes under `investigate` or `generic`, so the name counts too. */
const ONLY_LOOKS =
  /^(get|list|look ?up|search|hunt|whois|geolocate|detonate|describe|check|find|refresh)\b|\b(query|reputation)$/;

function changesSomething(block: Block): boolean {
  return isAction(block) && !ONLY_LOOKS.test(block.data.action ?? "get");
}
