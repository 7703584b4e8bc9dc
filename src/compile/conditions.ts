// What filters, decisions and loops share.

import type { Scalar } from "../playbook/checks.ts";
import type { Condition } from "../playbook/conditions.ts";
import { filledComparisons, isUnary } from "../playbook/conditions.ts";
import { parseDatapath } from "../playbook/datapath.ts";
import type { BlockContext } from "./context.ts";
import { INDENT, listLines, literal, pythonBoolean, quote } from "./python-text.ts";
import type { Reads } from "./reads.ts";

function comparisonRows(condition: Condition, operand: (value: Scalar) => string): string[] {
  return filledComparisons(condition).map(({ param, op, value }) => {
    const operands = isUnary(op)
      ? [operand(param), quote(op ?? "")]
      : [operand(param), quote(op ?? ""), operand(value ?? "")];
    return `[${operands.join(", ")}]`;
  });
}

/** A call to `phantom.condition` or `phantom.decision`, one argument a line. */
export function conditionCall(
  opening: string,
  condition: Condition,
  resultName: string | undefined,
  context: BlockContext,
  reads: Reads,
): string[] {
  const { advanced } = context.block.data;
  const { dialect, scope } = context;
  const asTyped = (value: Scalar) => literal(value, dialect);
  const rows = comparisonRows(condition, (value) =>
    parseDatapath(value)?.kind === "container" ? reads.column(value) : asTyped(value),
  );
  const delimiter = advanced?.delimiter_enabled ? quote(advanced.delimiter ?? "") : "None";
  const callArguments = [
    ["container=container"],
    rows.length > 1 && [`logical_operator=${quote(condition.logic ?? "and")}`],
    listLines("conditions=", rows),
    dialect.conditionDatapaths && listLines("conditions_dps=", comparisonRows(condition, asTyped)),
    resultName && [`name=${quote(resultName)}`],
    scope && [scope],
    typeof advanced?.case_sensitive === "boolean" && [`case_sensitive=${pythonBoolean(advanced.case_sensitive)}`],
    dialect.delimiter && [`delimiter=${delimiter}`],
  ].filter((lines) => Array.isArray(lines));
  const lines = [`${opening}(`];
  for (const [at, own] of callArguments.entries()) {
    own[own.length - 1] += at < callArguments.length - 1 ? "," : ")";
    for (const line of own) lines.push(INDENT + line);
  }
  return lines;
}
