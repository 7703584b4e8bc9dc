import { identifier } from "../../playbook/blocks.ts";
import { firstKey, withFirstKey } from "../../playbook/datapath.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { choice, quoted } from "../wording.ts";

export const undeclaredInput: Rule = {
  name: "undeclared-input",
  summary: "A datapath reads a playbook input that is not declared.",
  why: "No caller can set it, so it is always None.",
  *check({ reads, playbook }) {
    const inputs = (playbook.coa.input_spec ?? []).map(({ name }) => name).filter(Boolean);
    for (const read of reads) {
      const { kind, block, path } = read.datapath;
      const name = firstKey(path);
      if (
        kind !== "playbook_input" ||
        block !== undefined ||
        inputs.some((input) => input === name || identifier(input) === name)
      )
        continue;
      const remedy = choice(name, inputs, "declare it on Start", (input) => withFirstKey(read.datapath, input));
      yield onField(
        read,
        `${quoted(read.value)} reads the input ${name}, which this playbook does not declare; ${remedy}`,
      );
    }
  },
};
