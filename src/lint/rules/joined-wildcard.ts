import { functionName, isAction } from "../../playbook/blocks.ts";
import { type Datapath, parseDatapath } from "../../playbook/datapath.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Rule, Subject } from "../rule.ts";
import { templatesOf } from "../templates.ts";
import { quoted } from "../wording.ts";

/** Parameters in which a list of values reads well, or that hold a language of their own. */
const FREE_TEXT =
  /body|message|comment|description|subject|summary|title|text|note|content|query|search|json|fields|data|headers/i;

export const joinedWildcard: Rule = {
  name: "joined-wildcard",
  summary: "A template turns a datapath with many values into the one value of an action parameter.",
  why: 'The values are joined with commas, blanks included, so the connector gets something like "123, None, None".',
  *check(subject) {
    for (const { block, path, slots, parameters, field, text } of templatesOf(subject)) {
      const joined = slots
        .map(({ index, repeated }) => (repeated ? undefined : parseDatapath(parameters[index])))
        .find((datapath) => datapath && hasManyValues(datapath));
      if (!joined || block.customCode || block.data.advanced?.drop_none) continue;
      const target = field ?? (/^\s*\{0?\}\s*$/.test(text) ? parameterFedBy(block, subject) : undefined);
      if (target === undefined || FREE_TEXT.test(target)) continue;
      yield {
        message: `all values of ${quoted(joined.text)} are joined into one ${quoted(target)}; pass the datapath itself, or wrap the template in \`%%\` in a format block and read \`formatted_data.*\``,
        block,
        at: { jsonPath: path },
      };
    }
  },
};

/** A filter leaves out the blanks, and an action's `data.*` is most often one row. */
function hasManyValues({ kind, path, filter }: Datapath): boolean {
  return kind === "artifact" ? !filter : kind !== "formatted_data" && path.replace(/^data\.\*/, "").includes("*");
}

function parameterFedBy(format: Block, { reads }: Subject): string | undefined {
  const whole = `${functionName(format)}:formatted_data`;
  return reads.find(({ block, value, use }) => value === whole && use === "parameter" && isAction(block))?.field;
}
