import { functionName } from "../../playbook/blocks.ts";
import type { Block } from "../../playbook/schema.ts";
import type { Rule } from "../rule.ts";

export const duplicateName: Rule = {
  name: "duplicate-name",
  summary: "Two blocks give the same Python function name.",
  why: "The later `def` replaces the earlier, so one block runs in place of both.",
  *check({ compiled }) {
    const owners = new Map<string, Block>();
    for (const { name, block } of compiled.sections) {
      if (!block) continue;
      const owner = owners.get(name);
      if (!owner) owners.set(name, block);
      else if (name === functionName(block) || name === functionName(owner))
        yield { message: `blocks ${owner.id} and ${block.id} both define the function ${name}; rename one`, block };
    }
  },
};
