import { nearest } from "../../platform/text.ts";
import { functionName, identifier } from "../../playbook/blocks.ts";
import type { Block } from "../../playbook/schema.ts";
import { codeOf } from "../code.ts";
import { firstKey, readsOfKind } from "../datapaths.ts";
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
      const variable = `${functionName(producer)}__${output}`;
      const isDeclared = (producer as Block<"code">).data.outputVariables?.some(
        (name) => identifier(name ?? "") === output,
      );
      if (!isDeclared || producer.customCode || reported.has(variable)) continue;
      reported.add(variable);
      const { bare = "", text = "" } = codeOf(producer, subject.code) ?? {};
      const names: string[] = bare.match(/\w+__\w+/g) ?? [];
      if (names.includes(variable) || text.includes(`:${output}`)) continue;
      const old = names.find((name) => name.endsWith(`__${output}`)) ?? nearest(variable, names);
      yield {
        message: `the code never sets ${quoted(variable)}, which ${nameOf(read.block)} reads; ${old ? `did you mean it in place of ${quoted(old)}?` : "assign it"}`,
        block: producer,
      };
    }
  },
};
