import type { Snippet } from "../../analysis/code.ts";
import { generatedVariables } from "../../compile/function-text.ts";
import { readPython } from "../../languages/python/read.ts";
import { nearest } from "../../platform/text.ts";
import { faultsIn } from "../python-faults.ts";
import type { Rule } from "../rule.ts";
import { listed, MAX_SUGGESTIONS, quoted } from "../wording.ts";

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
      const isWorthASearch = name.length > 3 && reported.size <= MAX_SUGGESTIONS;
      const assigned = readPython(snippet.before + snippet.text, isWorthASearch).names.flatMap((one) =>
        one.value || one.node.parent?.type === "ParamList" ? one.name : [],
      );
      const sameButForCase = code.defined.has(name.toLowerCase()) ? name.toLowerCase() : undefined;
      const meant = sameButForCase ?? nearest(name, new Set(assigned.filter((other) => other !== name)));
      const remedy = meant ? `did you mean ${quoted(meant)}?` : "define or import it first";
      const given = variablesGivenTo(snippet);
      const offer = given.length > 0 && !sameButForCase ? ` (the block has ${listed(given)})` : "";
      yield {
        message: `${quoted(name)} is not defined; ${remedy}${offer}`,
        block: snippet.block,
        at: { snippet, line },
      };
    }
  },
};

/** What the editor's code hands to the custom code, without the rows that it only collects them from. */
function variablesGivenTo({ before }: Snippet): string[] {
  const names = new Set(generatedVariables(before));
  return [...names].filter((name) => !before.includes(` in ${name}]`));
}
