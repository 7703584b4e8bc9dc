import { parseDatapath } from "../../playbook/datapath.ts";
import { slotsOf } from "../../playbook/references.ts";
import { choices, type LiveRule } from "./instance.ts";

export const unknownList: LiveRule = {
  name: "unknown-list",
  summary: "A block reads a custom list that the instance lacks.",
  why: "Nothing is ever found in the list, so an allow list stops allowing and a block list stops blocking.",
  *check({ graph, playbook }, { catalogue: { lists, instance } }) {
    if (!lists) return;
    const slots = graph.blocks.flatMap((block) => slotsOf(playbook, block).map((slot) => ({ ...slot, block })));
    // Adding to a list creates it.
    const created = slots.filter(({ path, field }) => field === "list_name" && path.includes("add_list"));
    for (const { value, path, block } of slots) {
      const datapath = parseDatapath(value);
      if (datapath?.kind !== "custom_list" || lists.includes(datapath.path)) continue;
      yield {
        message: `${instance} has no custom list "${datapath.path}"${choices(datapath.path, lists, "create it")}`,
        block,
        at: { jsonPath: path },
        uncertain: created.some(({ value }) => value === datapath.path),
      };
    }
  },
};
