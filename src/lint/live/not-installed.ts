import { resolveCall } from "../../analysis/callees.ts";
import { choices, type LiveRule } from "./instance.ts";

export const notInstalled: LiveRule = {
  name: "not-installed",
  summary: "A block calls a custom function or child playbook that the instance lacks.",
  why: "The call fails, and nothing behind the block runs.",
  *check({ graph, library }, instance) {
    const { functions, playbooks, instance: where } = instance.catalogue;
    const functionNames = functions?.map(({ name }) => name);
    for (const block of graph.blocks) {
      const callee = instance.calleeOf(block);
      const [noun, known] = block.type === "playbook" ? ["playbook", playbooks] : ["custom function", functionNames];
      if (!callee || !known || known.includes(callee)) continue;
      if (instance.awaitsSiblings && resolveCall(block, library)?.certain) continue;
      const elsewhere = known.find((name) => name.slice(name.indexOf("/")) === callee.slice(callee.indexOf("/")));
      const remedy = elsewhere
        ? `; it has "${elsewhere}", so map the repository in soarctl.map.yaml`
        : choices(callee, known, "push it too");
      yield { message: `${where} has no ${noun} "${callee}"${remedy}`, block };
    }
  },
};
