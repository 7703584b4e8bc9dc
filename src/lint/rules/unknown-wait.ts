import type { Code } from "../../analysis/code.ts";
import { readPython } from "../../languages/python/read.ts";
import { stringValue } from "../../languages/python/strings.ts";
import { elementsOf } from "../../languages/python/tree.ts";
import { functionName, isAsynchronous } from "../../playbook/blocks.ts";
import { phantomCallsIn } from "../../playbook/phantom/calls.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

const STARTERS = ["act", "prompt", "prompt2", "task", "playbook", "custom_function"];
const WAITS = /phantom\s*\.\s*(completed|actions_done)\b.*/g;

export const unknownWait: Rule = {
  name: "unknown-wait",
  summary: "A join waits for a name under which nothing runs.",
  why: "A join knows an action, prompt, child or custom function by the `name` that its call passes. If hand-written code passes another, the join never opens and the run ends quietly.",
  *check({ playbook, graph, flow, code }) {
    const isWholeFile = !!playbook.coa.data.customCode;
    const isGenerated = (name: string) => {
      const block = graph.named(name);
      return !isWholeFile && !!block && functionName(block) === name && !block.customCode && isAsynchronous(block);
    };
    const runs = (name: string) => isGenerated(name) || isStartedIn(code, name);
    const message = (name: string) =>
      `the join waits for ${quoted(name)}, but nothing runs under that name; pass it as \`name\` in the call, or stop waiting for it`;
    for (const [block, { awaited }] of isWholeFile ? [] : flow.joins) {
      for (const name of awaited.filter(isAsynchronous).map(functionName))
        if (!runs(name)) yield { message: message(name), block };
    }
    for (const snippet of code.snippets) {
      const isInDoubt = (line: string) =>
        !/\]\s*\)/.test(line) || [...line.matchAll(/["']([^"']*)["']/g)].some(([, name = ""]) => !runs(name));
      const waits = phantomCallsIn(readPython(snippet.text, snippet.text.match(WAITS)?.some(isInDoubt) ?? false))
        .filter(({ api }) => api === "completed" || api === "actions_done")
        .flatMap((call) =>
          [...call.arguments].flatMap(([key, list]) => (key === "code_names" ? [] : elementsOf(list))),
        );
      for (const node of waits) {
        const name = stringValue(node);
        if (name !== undefined && !runs(name)) yield inCode(snippet, node.from, message(name));
      }
    }
  },
};

/** A name that is worked out at run time may be any. */
function isStartedIn({ snippets }: Code, name: string): boolean {
  const isPlain = (line: string) => /^\s*(\w+ = )?phantom\.(act|prompt2?|playbook|custom_function)\(/.test(line);
  const hasIt = (text: string) => text.includes(`name="${name}"`) || text.includes(`name='${name}'`);
  if (snippets.some(({ text }) => hasIt(text) && text.split("\n").some((line) => hasIt(line) && isPlain(line))))
    return true;
  return snippets.some(({ text }) =>
    phantomCallsIn(readPython(text, text.includes("phantom"))).some((call) => {
      const given = call.arguments.get("name");
      return STARTERS.includes(call.api) && (given ? (stringValue(given) ?? name) === name : call.isUnpacked);
    }),
  );
}
