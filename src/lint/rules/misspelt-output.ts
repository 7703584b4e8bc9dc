import { readPython } from "../../languages/python/read.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const misspeltOutput: Rule = {
  name: "misspelt-output",
  summary: "Custom code names one of the playbook's outputs with an `s` too many or too few.",
  why: "The editor does not update code when an output is renamed, so the output stays empty.",
  *check({ playbook, code }) {
    const outputs = new Set(playbook.coa.output_spec?.flatMap(({ name }) => name || []));
    const slips = new Map([...outputs].map((name) => [name.endsWith("s") ? name.slice(0, -1) : `${name}s`, name]));
    for (const name of outputs) slips.delete(name);
    for (const snippet of code.snippets) {
      const isQuoted = (slip: string) => [`"${slip}"`, `'${slip}'`].some((quoted) => snippet.text.includes(quoted));
      const { strings } = readPython(snippet.text, [...slips.keys()].some(isQuoted));
      for (const [at, { text, node, from: offset }] of strings.entries()) {
        const meant = slips.get(text);
        if (meant === undefined) continue;
        // The word may be anything, unless it is listed with other outputs or is a key of End's `output`.
        const line = snippet.lines.numberAt(offset);
        const listedWith = strings
          .slice(Math.max(0, at - 5), at + 6)
          .filter(
            (other) => other.text !== meant && outputs.has(other.text) && snippet.lines.numberAt(other.from) === line,
          );
        const isKey = snippet.block?.type === "end" && node.parent?.parent?.children[0]?.text === "output";
        if (listedWith.length >= 2 || isKey)
          yield inCode(
            snippet,
            offset,
            `the code names the output ${quoted(text)}, which this playbook does not declare; did you mean ${quoted(meant)}?`,
          );
      }
    }
  },
};
