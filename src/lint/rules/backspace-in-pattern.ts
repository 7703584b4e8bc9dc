import { type PythonFacts, readPython } from "../../languages/python/read.ts";
import { ancestorsOf, type Node } from "../../languages/python/tree.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";

const PATTERN_CALL = /^(re|regex)\.(compile|search|match|fullmatch|findall|finditer|split|subn?)$/;
/** An escape or a repeated class that means something only to a regular expression. */
const PATTERN_SYNTAX = /\\[dswDSW]|\][+*{]|\(\?[:i=!<P]/;
/** A class, in which `\b` is a backspace either way, or one escape. */
const CLASS_OR_ESCAPE = /\[(?:\\.|[^\]\\[])*\]|\\(?:[1-7](?![0-7])|[^1-7])/gs;

export const backspaceInPattern: Rule = {
  name: "backspace-in-pattern",
  summary: "A regular expression has `\\b`, or a group's number such as `\\1`, in a string that is not raw.",
  why: "Python turns the escape into a control character before the pattern is read, so it silently matches nothing.",
  *checkCode({ snippets }) {
    for (const snippet of snippets) {
      const facts = readPython(snippet.text, /\\[b1-7]/);
      for (const { node, text, from, isRaw } of facts.strings) {
        const slip = isRaw ? undefined : [...text.matchAll(CLASS_OR_ESCAPE)].find(([one]) => /^\\[b1-7]/.test(one));
        const isDocstring = node.parent?.type === "ExpressionStatement";
        if (!slip || isDocstring || !(reachesPattern(node, facts) || PATTERN_SYNTAX.test(text))) continue;
        const meaning = slip[0] === "\\b" ? "a backspace, not a word boundary" : "a control character, not a group";
        const message = `\`${slip[0]}\` in this string is ${meaning}; make the string raw, as in r"${slip[0]}"`;
        yield inCode(snippet, from + slip.index, message);
      }
    }
  },
};

/** Whether a string is part of a pattern or its replacement, by itself or through the variable that it is assigned to. */
function reachesPattern(string: Node, { calls, names }: PythonFacts): boolean {
  const holders = ancestorsOf(string);
  const variable = names.find(({ value }) => value && (value === string || holders.includes(value)))?.name;
  const uses = [string, ...names.flatMap(({ name, node }) => (name === variable ? node : []))];
  return calls.some(({ name, node, positional, keywords }) => {
    if (!PATTERN_CALL.test(name)) return false;
    const end = positional[name.includes(".sub") ? 2 : 1]?.from ?? node.to;
    const subject = keywords.get("string");
    return uses.some((use) => use.from > node.from && use.to <= end && use !== subject);
  });
}
