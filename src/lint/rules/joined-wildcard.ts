import { isAction } from "../../playbook/blocks.ts";
import { type Datapath, parseDatapath } from "../../playbook/datapath.ts";
import type { Block } from "../../playbook/schema.ts";
import { readersOf } from "../datapaths.ts";
import type { Rule, Subject } from "../rule.ts";
import { templatesOf } from "../templates.ts";
import { quoted } from "../wording.ts";

/** Parameters in which a list of values reads well, or that hold a language of their own. */
const FREE_TEXT =
  /body|message|comment|description|subject|summary|title|text|note|content|query|search|json|fields|data|headers|value|^(to|b?cc)$/i;

export const joinedWildcard: Rule = {
  name: "joined-wildcard",
  summary: "A template turns a datapath with many values into the one value of an action parameter.",
  why: 'The values are joined with commas, blanks included, so the connector gets something like "123, None, None".',
  *check(subject) {
    for (const { block, path, slots, parameters, field, text } of templatesOf(subject)) {
      const isBare = /^\s*\{0?\}\s*$/.test(text);
      const joined = slots
        .map(({ index, repeated }) => (repeated ? undefined : parseDatapath(parameters[index])))
        .find((datapath) => datapath && hasManyValues(datapath, isBare));
      if (!joined || block.customCode || block.data.advanced?.drop_none) continue;
      const target = field ?? parameterFedBy(block, subject);
      if (target === undefined || FREE_TEXT.test(target)) continue;
      yield {
        message: `all values of ${quoted(joined.text)} are joined into one ${quoted(target)}; pass the datapath itself, or wrap the template in \`%%\` in a format block and read \`formatted_data.*\``,
        block,
        at: { jsonPath: path },
      };
    }
  },
};

/** A filter's matches and an action's `data.*` are most often one row, so they count only where the template adds nothing. */
function hasManyValues({ kind, path, filter }: Datapath, isBare: boolean): boolean {
  if (kind === "formatted_data" || !path.includes("*")) return false;
  return isBare || (kind === "artifact" ? !filter : path.replace(/^data\.\*/, "").includes("*"));
}

function parameterFedBy(format: Block, subject: Subject): string | undefined {
  return readersOf(format, subject).find(
    ({ block, datapath, use }) => datapath.path === "" && use === "parameter" && isAction(block),
  )?.field;
}
