import * as z from "zod";
import { filled } from "../patch.ts";
import { defineKind, next, text } from "./kind.ts";

export const code = defineKind(
  {
    inputs: z.array(text).optional().describe("Datapaths or literals, fetched into variables above the code."),
    outputs: z.array(text).optional().describe("The code sets each as the variable `NAME__OUTPUT`."),
    next,
  },
  {
    name: "code",
    nodeType: "code",
    summary:
      "Runs the Python in `code`. Read an output as `NAME:custom_function:OUTPUT`. The editor names the variables of its inputs, as `soarctl block types code` shows.",
    example: {
      inputs: ["container:name"],
      outputs: ["title"],
      code: "code_1__title = name_value.title()\n",
    },
    expand: ({ inputs = [], outputs = [] }) => ({ inputParameters: inputs, outputVariables: outputs }),
    shrink: ({ inputParameters, outputVariables }) => filled({ inputs: inputParameters, outputs: outputVariables }),
  },
);
