import { parseDatapath } from "../../playbook/datapath.ts";
import type { Rule } from "../rule.ts";
import { templatesOf } from "../templates.ts";
import { listed, nameOf } from "../wording.ts";

export const printsNone: Rule = {
  name: "prints-none",
  summary: "A template reads blocks on both sides of a decision, and keeps empty values.",
  why: "Only one side runs, so the text always has the word None in place of the other.",
  *check(subject) {
    const { graph, flow } = subject;
    for (const { block, path, slots, parameters, isRewritten } of templatesOf(subject)) {
      if (slots.length < 2 || isRewritten || block.data.advanced?.drop_none || block.type !== "format") continue;
      const producers = slots
        .flatMap(({ index }) => graph.named(parseDatapath(parameters[index])?.block ?? "") ?? [])
        .filter((producer) => flow.leadsTo(producer, block));
      const decision = flow.branches("decision").decisionSeparating(producers);
      if (!decision) continue;
      const behind = new Set(producers.filter((producer) => flow.leadsTo(decision, producer)).map(nameOf));
      yield {
        message: `the template reads ${listed([...behind])}, but ${nameOf(decision)} takes only one branch, so it prints None; switch on Drop None`,
        block,
        at: { jsonPath: path },
      };
    }
  },
};
