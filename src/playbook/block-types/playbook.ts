import { amount, flag, record, table, text, texts } from "../checks.ts";
import { common } from "./common.ts";
import { blockType } from "./descriptor.ts";

const shape = record({
  ...common,
  playbookName: text,
  playbookRepo: amount,
  playbookRepoName: text,
  playbookType: text,
  synchronous: flag,
  inputs: table(record({ datapaths: texts, deduplicate: flag })),
});

export const playbook = blockType({
  shape,
  hasUserCode: true,
  awaitedAs: "playbook_names",
  noun: () => "a playbook block",
  describe: ({ playbookName: name, playbookRepoName: repository, synchronous }) =>
    `${name ? `${repository}/${name}` : "no playbook chosen"}${synchronous ? ", waited for" : ""}`,
  callsBack: ({ synchronous }) => synchronous === true,
  publishes: () => ["playbook_output", "playbook_input"],
  visitSlots({ inputs }, visit) {
    for (const [key, { datapaths }] of Object.entries(inputs ?? {}))
      visit(datapaths, ["inputs", key, "datapaths"], "child-input", key);
  },
  callee: ({ playbookName: name, playbookRepoName: repository }) =>
    name ? { kind: "playbook", repository, name } : undefined,
});
