// The actions of a classic playbook, which has no graph. Only names that its Python writes out are read.
import type { Code } from "../../analysis/code.ts";
import { readPython } from "../../languages/python/read.ts";
import { stringValue } from "../../languages/python/strings.ts";
import { elementsOf } from "../../languages/python/tree.ts";
import { phantomCallsIn } from "../../playbook/phantom/calls.ts";
import { inCode } from "../reports.ts";
import type { Report } from "../rule.ts";

export interface WrittenAction {
  action?: string;
  assets: string[];
  /** It is at most a warning, since the code may never make the call. */
  report(message: string): Report;
}

export function actionsWrittenIn(code: Code[]): WrittenAction[] {
  return code
    .flatMap(({ snippets }) => snippets)
    .flatMap((snippet) =>
      phantomCallsIn(readPython(snippet.text, snippet.text.includes("assets")))
        .filter(({ api }) => api === "act")
        .map(({ node, arguments: given }) => ({
          action: stringValue(given.get("action")),
          assets: elementsOf(given.get("assets")).flatMap((asset) => stringValue(asset) || []),
          report: (message: string) => inCode(snippet, node.from, message, true),
        })),
    );
}
