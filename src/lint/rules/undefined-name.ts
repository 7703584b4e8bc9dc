import { nearest } from "../../platform/text.ts";
import { faultsIn } from "../python-faults.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const undefinedName: Rule = {
  name: "undefined-name",
  summary: "Custom code uses a name that is not defined.",
  why: "The block dies with a NameError. The editor renames its variables when a block's inputs change, and does not update custom code.",
  *checkCode(code) {
    const reported = new Set<string>();
    for (const fault of faultsIn(code)) {
      if (fault.kind !== "undefined-name") continue;
      const { snippet, line, name } = fault;
      if (reported.has(`${snippet.block?.id} ${name}`)) continue;
      reported.add(`${snippet.block?.id} ${name}`);
      const assigned = `${snippet.before}${snippet.bare}`.match(/\b\w+(?= ?=[^=])/g) ?? [];
      const meant = name.length > 3 ? nearest(name, new Set(assigned.filter((other) => other !== name))) : undefined;
      const remedy = meant ? `did you mean ${quoted(meant)}?` : "define or import it first";
      yield { message: `${quoted(name)} is not defined; ${remedy}`, block: snippet.block, at: { snippet, line } };
    }
  },
};
