import { functionAsCallee } from "../../analysis/callees.ts";
import { quotesText } from "../../analysis/code.ts";
import { readPython } from "../../languages/python/read.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const functionSignature: Rule = {
  name: "function-signature",
  summary: "A custom function's `def` does not match its name or its declared inputs.",
  why: "SOAR calls the function by the name of its file and passes each input as a keyword.",
  *checkFiles({ kind, name, document }, [code]) {
    const snippet = code?.snippets[0];
    if (kind !== "function" || !document || !snippet) return;
    const definition = readPython(snippet.text).definitions.find((one) => one.name.text === name);
    if (!definition)
      return yield inCode(
        snippet,
        0,
        `the file defines no function ${name}; give the function the name of its file`,
        true,
      );
    for (const input of functionAsCallee(document, undefined).inputs ?? []) {
      const isTaken = definition.parameters.includes(input) || quotesText(code, input);
      if (!isTaken)
        yield inCode(
          snippet,
          definition.name.from,
          `the input ${quoted(input)} is no parameter of the function; add \`${input}=None\``,
          true,
        );
    }
  },
};
