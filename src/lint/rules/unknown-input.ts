import { resolveCall } from "../../analysis/callees.ts";
import { identifier } from "../../playbook/blocks.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import type { Field } from "../subject.ts";
import { choice, quoted } from "../wording.ts";

export const unknownInput: Rule = {
  name: "unknown-input",
  summary: "A call passes an input that the child playbook or custom function does not declare.",
  why: "The value is dropped, and the input that it was meant for stays None.",
  *check({ fields, library }) {
    let previous: Field | undefined;
    for (const field of fields) {
      const { block, field: name, use, value } = field;
      const isRepeat = previous?.block === block && previous.field === name;
      if (name === undefined || value === "" || isRepeat || (use !== "child-input" && use !== "parameter")) continue;
      previous = field;
      const callee = resolveCall(block, library);
      if (!callee?.inputs || callee.inputs.some((input) => identifier(input) === identifier(name))) continue;
      const remedy = choice(name, callee.inputs, "declare it there");
      yield onField(field, `${callee.name} has no input ${quoted(name)}; ${remedy}`, { uncertain: !callee.certain });
    }
  },
};
