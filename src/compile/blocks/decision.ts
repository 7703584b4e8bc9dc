import { filledComparisons } from "../../playbook/conditions.ts";
import type { Block } from "../../playbook/schema.ts";
import { conditionCall } from "../conditions.ts";
import type { Emitter } from "../context.ts";
import { FORWARDED, nextFunctions } from "../flow.ts";
import { banner, call, indent, type Paragraph } from "../python-text.ts";
import { Reads } from "../reads.ts";

export const emitDecision: Emitter<Block<"decision">> = ({ data }, context) => {
  const reads = new Reads(context);
  const branches = (data.conditions ?? []).flatMap((condition, index): Paragraph[] => {
    const number = index + 1;
    const calls = nextFunctions(context, index).map((next) => call(next, FORWARDED));
    if (condition.type === "else")
      return calls.length > 0 ? [[`# check for 'else' condition ${number}`, ...calls]] : [];
    if (filledComparisons(condition).length === 0) return [];
    const name = context.dialect.conditionDatapaths ? `${context.name}:condition_${number}` : undefined;
    return [
      [
        `# check for '${condition.type === "elif" ? "elif" : "if"}' condition ${number}`,
        ...conditionCall(`found_match_${number} = phantom.decision`, condition, name, context, reads),
      ],
      [
        `# call connected blocks if condition ${number} matched`,
        `if found_match_${number}:`,
        ...indent([...calls, "return"]),
      ],
    ];
  });
  return [banner(data.advanced?.description), ...reads.paragraphs(), ...(branches.length > 0 ? branches : [[""]])];
};
