import { record, texts } from "../checks.ts";
import { common } from "./common.ts";
import { blockType } from "./descriptor.ts";

const shape = record({ ...common, inputParameters: texts, outputVariables: texts });

export const code = blockType({
  shape,
  hasUserCode: true,
  awaitedAs: "code_names",
  noun: () => "a code block",
  describe: ({ outputVariables }) => (outputVariables?.length ? `gives ${outputVariables.join(", ")}` : ""),
  callsBack: () => false,
  publishes: () => ["code_output"],
  visitSlots: ({ inputParameters }, visit) => visit(inputParameters, ["inputParameters"], "code-input"),
});
