import { nearest } from "../../platform/text.ts";
import { PHANTOM_API } from "../../playbook/phantom-api.ts";
import { inCode } from "../code.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const unknownApi: Rule<{ allow: string[] }> = {
  name: "unknown-api",
  summary: "Custom code calls a `phantom.*` function that soarctl does not know.",
  why: "Unless a newer SOAR has it, the block dies with an AttributeError.",
  options: { allow: [] },
  *checkCode({ snippets }, { allow }) {
    // The name may stand for another module of the package, such as `phantom.app`.
    if (snippets.some(({ bare }) => /^\s*import phantom(\.(?!rules\b)\w+ as phantom)?\s*$/m.test(bare))) return;
    for (const snippet of snippets) {
      for (const { 1: name = "", index } of snippet.bare.matchAll(/(?<![\w.])phantom\.(\w+)(?= *\()/g)) {
        if (PHANTOM_API.has(name) || allow.includes(name)) continue;
        const meant = nearest(name, PHANTOM_API);
        const remedy = meant
          ? `did you mean \`phantom.${meant}\`?`
          : "check the name, or list it in this rule's `allow`";
        yield inCode(snippet, index, `${quoted(`phantom.${name}`)} is not a known playbook API; ${remedy}`);
      }
    }
  },
};
