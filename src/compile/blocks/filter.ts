import { filledComparisons } from "../../playbook/conditions.ts";
import type { Block } from "../../playbook/schema.ts";
import { conditionCall } from "../conditions.ts";
import type { Emitter } from "../context.ts";
import { FORWARDED, nextFunctions } from "../flow.ts";
import { banner, call, indent, type Paragraph } from "../python-text.ts";
import { Reads } from "../reads.ts";

export const emitFilter: Emitter<Block<"filter">> = ({ data }, context) => {
  const reads = new Reads(context);
  const branches = (data.conditions ?? []).flatMap((condition, index): Paragraph[] => {
    if (filledComparisons(condition).length === 0) return [];
    const number = index + 1;
    const artifacts = `matched_artifacts_${number}`;
    const results = `matched_results_${number}`;
    const calls = nextFunctions(context, index).map((next) =>
      call(next, FORWARDED, `filtered_artifacts=${artifacts}`, `filtered_results=${results}`),
    );
    return [
      [
        `# collect filtered artifact ids and results for 'if' condition ${number}`,
        ...conditionCall(
          `${artifacts}, ${results} = phantom.condition`,
          condition,
          `${context.name}:condition_${number}`,
          context,
          reads,
        ),
      ],
      [
        "# call connected blocks if filtered artifacts or results",
        `if ${artifacts} or ${results}:`,
        ...indent(calls.length > 0 ? calls : ["pass"]),
      ],
    ];
  });
  return [banner(data.advanced?.description), ...reads.paragraphs(), ...(branches.length > 0 ? branches : [[""]])];
};
