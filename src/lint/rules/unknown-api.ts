import { type Import, readPython } from "../../languages/python/read.ts";
import { nearest } from "../../platform/text.ts";
import { phantomCallsIn } from "../../playbook/phantom/calls.ts";
import { PHANTOM_FUNCTIONS } from "../../playbook/phantom/functions.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const unknownApi: Rule<{ allow: string[] }> = {
  name: "unknown-api",
  summary: "Custom code calls a `phantom.*` function that soarctl does not know.",
  why: "Unless a newer SOAR has it, the block dies with an AttributeError.",
  options: { allow: [] },
  *checkCode({ snippets }, { allow }) {
    const isUnknown = (name: string) => !PHANTOM_FUNCTIONS.has(name) && !allow.includes(name);
    const inDoubt = snippets.filter(({ text }) => text.match(/(?<=\bphantom\.)\w+(?= *\()/g)?.some(isUnknown));
    // The name may stand for another module of the package, such as `phantom.app`.
    const isOtherModule = ({ module, member, alias = module }: Import) =>
      alias === "phantom" && !member && module !== "phantom.rules";
    if (
      inDoubt.length === 0 ||
      snippets.some(({ text }) => readPython(text, /import +phantom/).imports.some(isOtherModule))
    )
      return;
    for (const snippet of inDoubt) {
      for (const { api: name, node } of phantomCallsIn(readPython(snippet.text))) {
        if (!isUnknown(name)) continue;
        const meant = nearest(name, PHANTOM_FUNCTIONS);
        const remedy = meant
          ? `did you mean \`phantom.${meant}\`?`
          : "check the name, or list it in this rule's `allow`";
        yield inCode(snippet, node.from, `${quoted(`phantom.${name}`)} is not a known playbook API; ${remedy}`);
      }
    }
  },
};
