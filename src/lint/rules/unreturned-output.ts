import { functionAsCallee } from "../../analysis/callees.ts";
import { returnedKeys } from "../../analysis/returned-keys.ts";
import { readPython } from "../../languages/python/read.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { listed, quoted } from "../wording.ts";

export const unreturnedOutput: Rule = {
  name: "unreturned-output",
  summary: "A custom function never sets an output that it declares.",
  why: "The editor offers the output to playbooks, and they always read None.",
  *checkFiles({ kind, name, document }, [code]) {
    const snippet = code?.snippets[0];
    if (kind !== "function" || !document || !snippet) return;
    const outputs = functionAsCallee(document, undefined).outputs ?? [];
    const facts = readPython(snippet.text, outputs.length > 0);
    const definition = facts.definitions.findLast((one) => one.name.text === name);
    const keys = definition && returnedKeys(definition.node, facts);
    if (!keys) return;
    const declared = outputs.map((output) => output.split(".").find((step) => !/^(\*|\d+)$/.test(step)));
    const spare = [...keys].filter((key) => !declared.includes(key)).map(quoted);
    const hint = spare.length > 0 ? ` (it sets ${listed(spare)}, which it does not declare)` : "";
    for (const key of new Set(declared)) {
      if (key === undefined || keys.has(key)) continue;
      const message = `the function never sets its output ${quoted(key)}${hint}; set it, or correct the declaration`;
      yield inCode(snippet, definition.name.from, message);
    }
  },
};
