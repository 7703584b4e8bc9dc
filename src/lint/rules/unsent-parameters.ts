import { type Name, readPython } from "../../languages/python/read.ts";
import { ancestorsOf } from "../../languages/python/tree.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

const REQUEST = /\brequests\.(get|post|put|patch|delete)$/;
/** The arguments of a request, each with the names that people give to its variable. */
const ARGUMENTS = { params: /params$/, headers: /headers$/, json: /(payload|body)$/ };
const ASSIGNED = /\b(\w*(?:params|headers|payload|body)) = \{/g;

export const unsentParameters: Rule = {
  name: "unsent-parameters",
  summary: "Custom code builds the parameters, headers or body of a request, and does not pass them.",
  why: "The request still gets an answer. Without its filters, that holds the records of every other event too.",
  *checkCode({ snippets }) {
    for (const snippet of snippets) {
      const { text, after } = snippet;
      if (!text.includes("requests.")) continue;
      const isPassed = ([, name]: string[]) => new RegExp(`[=(,] ?${name}\\b`).test(text + after);
      const { names, calls } = readPython(text, ![...text.matchAll(ASSIGNED)].every(isPassed));
      for (const { name, node, value } of names) {
        const keyword = Object.entries(ARGUMENTS).find(([, usual]) => usual.test(name))?.[0];
        if (!keyword || value?.type !== "DictionaryExpression" || value.text === "{}") continue;
        const isRead = (other: Name) => other.name === name && !other.value;
        const body = node.parent?.parent;
        const request = calls.find(
          (call) =>
            REQUEST.test(call.name) && call.node.from > node.from && body && ancestorsOf(call.node).includes(body),
        );
        if (!request || request.keywords.has(keyword) || names.some(isRead)) continue;
        const message = `${quoted(name)} is built but never used; pass ${quoted(`${keyword}=${name}`)} to this request`;
        yield inCode(snippet, request.node.from, message);
      }
    }
  },
};
