import { readPython } from "../../languages/python/read.ts";
import { isStringNode, literalOf } from "../../languages/python/strings.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

/** A filter on a field that holds text or a time, or with an operator for text. */
const TEXT_FILTER =
  "\\b_(?:filter|exclude)_(?:\\w*(?:name|label|title|_time)(?:__(?:i?exact|[gl]te?))?|\\w+__(?:icontains|i?(?:startswith|endswith|regex)))";
const IN_DOUBT = new RegExp(`${TEXT_FILTER}(?:=[\\w{]|["']\\]? *[:=] *f?["'][\\w{])`);
const IS_KEY = new RegExp(`^${TEXT_FILTER}$`);
const IN_QUERY = new RegExp(`[?&](${TEXT_FILTER})=([^&]+)`, "g");

export const unquotedFilter: Rule = {
  name: "unquoted-filter",
  summary: "Custom code filters a REST request by a text that has no quotes around it.",
  why: "SOAR reads a filter's value as a Python literal, so the request fails and the code finds nothing.",
  *checkCode({ snippets }) {
    for (const snippet of snippets) {
      const facts = readPython(snippet.text, IN_DOUBT);
      const hasOwnQuotes = (field: string) =>
        facts.names.some(
          ({ name, value }) => name === field && value && /'"|"'|\\["']|%22|dumps|repr/.test(value.text),
        );
      const isBare = (value: string) => {
        const field = /^\{(\w+)\}$/.exec(value)?.[1];
        return field ? !/^\d/.test(field) && !hasOwnQuotes(field) : /^(?!None$)[A-Za-z]/.test(value);
      };
      for (const { node, text, from, isFormat } of facts.strings) {
        const given = node.parent?.type === "Subscript" ? node.parent.parent?.next?.next : node.next?.next;
        const pairs = [...text.matchAll(IN_QUERY)].flatMap(([, key = "", value = ""]) =>
          isFormat || !value.includes("{") ? { key, value } : [],
        );
        if (IS_KEY.test(text) && given && isStringNode(given)) pairs.push({ key: text, value: literalOf(given).text });
        for (const { key, value } of pairs.filter(({ value }) => isBare(value)))
          yield inCode(snippet, from, `the value of ${quoted(key)} has no quotes; write ${quoted(`"${value}"`)}`);
      }
    }
  },
};
