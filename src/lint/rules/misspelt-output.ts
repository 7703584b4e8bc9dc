import { readPython } from "../../languages/python/read.ts";
import { nearest } from "../../platform/text.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const misspeltOutput: Rule = {
  name: "misspelt-output",
  summary: "End's custom code sets an output under a name that is close to a declared one, and is not declared.",
  why: "The editor does not update code when an output is renamed, so the output stays empty.",
  *check({ playbook, code }) {
    const snippet = code.snippets.find(({ block }) => block?.type === "end");
    if (!snippet) return;
    const outputs = new Set(playbook.coa.output_spec?.flatMap(({ name }) => name || []));
    for (const { text, node, from } of readPython(snippet.text, snippet.text.includes("output[")).strings) {
      const isKey = node.parent?.type === "Subscript" && node.parent.parent?.children[0]?.text === "output";
      const meant = isKey && !outputs.has(text) && nearest(text, outputs);
      if (!meant) continue;
      const message = `the code names the output ${quoted(text)}, which this playbook does not declare; did you mean ${quoted(meant)}?`;
      yield inCode(snippet, from, message);
    }
  },
};
