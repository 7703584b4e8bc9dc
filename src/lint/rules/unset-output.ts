import { codeOf } from "../../analysis/code.ts";
import { readPython, usesName } from "../../languages/python/read.ts";
import { nearest } from "../../platform/text.ts";
import { functionName, identifier } from "../../playbook/blocks.ts";
import { firstKey } from "../../playbook/datapath.ts";
import { outputVariable } from "../../playbook/generated-names.ts";
import type { Block } from "../../playbook/schema.ts";
import { readsOfKind } from "../datapaths.ts";
import type { Rule } from "../rule.ts";
import { nameOf, quoted } from "../wording.ts";

export const unsetOutput: Rule = {
  name: "unset-output",
  summary: "A code block never sets an output that another block reads.",
  why: "The output stays None. Renaming a block or an output changes the variable's name, and the code keeps the old one.",
  *check(subject) {
    const reported = new Set<string>();
    for (const { read, producer } of readsOfKind(subject, "code_output")) {
      const output = firstKey(read.datapath.path);
      const variable = outputVariable(functionName(producer), output);
      const isDeclared = (producer as Block<"code">).data.outputVariables?.some(
        (name) => identifier(name ?? "") === output,
      );
      if (!isDeclared || producer.customCode || reported.has(variable)) continue;
      reported.add(variable);
      const text = codeOf(producer, subject.code)?.text ?? "";
      if (text.includes(`:${output}`) || usesName(text, variable)) continue;
      const names = readPython(text).names.flatMap(({ name }) => (name.includes("__") ? name : []));
      const old = names.find((name) => name.endsWith(`__${output}`)) ?? nearest(variable, names);
      yield {
        message: `the code never sets ${quoted(variable)}, which ${nameOf(read.block)} reads; ${old ? `did you mean it in place of ${quoted(old)}?` : "assign it"}`,
        block: producer,
      };
    }
  },
};
