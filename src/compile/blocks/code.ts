import { identifier } from "../../playbook/blocks.ts";
import { calledKey, outputVariable } from "../../playbook/generated-names.ts";
import type { Block } from "../../playbook/schema.ts";
import { type Emitter, USER_CODE } from "../context.ts";
import { directCalls } from "../flow.ts";
import { banner } from "../python-text.ts";
import { Reads } from "../reads.ts";
import { saveResult } from "../run-data.ts";

export const emitCode: Emitter<Block<"code">> = ({ data }, context) => {
  const { name, dialect } = context;
  const reads = new Reads(context);
  const inputs = (data.inputParameters ?? []).map((input) => ({ input, expression: reads.column(input) }));
  const outputs = (data.outputVariables ?? []).map((output) => identifier(output ?? ""));
  const saveJson = (key: string, expression: string) => saveResult(key, `json.dumps(${expression})`, dialect);
  return [
    banner(data.advanced?.description),
    ...reads.paragraphs(),
    inputs
      .filter(({ input }) => !reads.datapathIn(input))
      .map(({ expression }, at) => `input_parameter_${at} = ${expression}`),
    outputs.map((output) => `${outputVariable(name, output)} = None`),
    USER_CODE,
    dialect.blockResults
      ? inputs.map(({ input, expression }, at) => saveJson(`${name}__inputs:${at}:${input}`, expression))
      : [],
    outputs.map((output) => saveJson(`${name}:${output}`, outputVariable(name, output))),
    dialect.calledMarker ? [saveResult(calledKey(name), '"True"', dialect)] : [],
    directCalls(context),
  ];
};
