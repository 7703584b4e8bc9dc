import { functionAsCallee } from "../../analysis/callees.ts";
import { inCode, quotesText } from "../code.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const functionSignature: Rule = {
  name: "function-signature",
  summary: "A custom function's `def` does not match its name or its declared inputs.",
  why: "SOAR calls the function by the name of its file and passes each input as a keyword.",
  *checkFiles({ name, document }, [code]) {
    const snippet = code?.snippets[0];
    if (!document || !snippet) return;
    const definition = [...snippet.bare.matchAll(/^def (\w+)\(([\s\S]*?)\) *(?:->[^:]*)?:/gm)].find(
      (match) => match[1] === name,
    );
    if (!definition)
      return yield inCode(
        snippet,
        0,
        `the file defines no function ${name}; give the function the name of its file`,
        true,
      );
    const parameters = definition[2]?.match(/\w+/g) ?? [];
    for (const input of functionAsCallee(document, undefined).inputs ?? []) {
      const isTaken = (parameters as string[]).includes(input) || quotesText(code, input);
      if (!isTaken)
        yield inCode(
          snippet,
          definition.index,
          `the input ${quoted(input)} is no parameter of the function; add \`${input}=None\``,
          true,
        );
    }
  },
};
