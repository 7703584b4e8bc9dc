import { faultsIn } from "../python-faults.ts";
import type { Rule } from "../rule.ts";

export const pythonSyntax: Rule = {
  name: "python-syntax",
  summary: "Custom code is not valid Python.",
  why: "The whole playbook or function fails to load, whichever block holds the mistake.",
  *checkCode(code) {
    for (const { kind, snippet, line, message } of faultsIn(code)) {
      if (kind === "syntax")
        yield {
          message: `the code does not parse (${message}); correct it`,
          block: snippet.block,
          at: { snippet, line },
        };
    }
  },
};
