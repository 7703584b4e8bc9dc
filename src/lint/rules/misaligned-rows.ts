import { blocksNamedBy, type Datapath, parseDatapath } from "../../playbook/datapath.ts";
import { variablesOf } from "../../refactor/variables.ts";
import { inCode } from "../reports.ts";
import type { Rule } from "../rule.ts";
import type { Subject } from "../subject.ts";
import { quoted } from "../wording.ts";

/** A call of `zip` on plain variables, outside a comment. */
const ZIP = /^[^#\n]*?\bzip\(([\w\s,]+)\)/gm;

export const misalignedRows: Rule = {
  name: "misaligned-rows",
  summary: "Custom code pairs the results that a filter kept with a column from before that filter, by position.",
  why: "When the filter leaves one result out, each later result is paired with the wrong row, and the last row is lost.",
  *check(subject) {
    for (const snippet of subject.code.snippets) {
      if (!snippet.text.includes("zip(") || !snippet.before.includes("filtered-data:")) continue;
      for (const { 1: list = "", index } of snippet.text.matchAll(ZIP)) {
        const names = list.split(/[\s,]+/).filter((name) => snippet.before.includes(` ${name} = [`));
        // The editor numbers the columns of each filter alike.
        if (new Set(names.map((name) => /^filtered_result_\d+/.exec(name)?.[0])).size < 2) continue;
        const zipped = variablesOf(snippet.before).flatMap(({ name, holds }) => {
          const datapath = names.includes(name) && parseDatapath(holds[0]);
          return datapath ? { name, datapath } : [];
        });
        for (const kept of zipped) {
          const whole = zipped.find(({ datapath }) => comesBefore(datapath, kept.datapath, subject));
          if (!whole) continue;
          const message = `${quoted(kept.name)} lacks the rows that ${kept.datapath.filter?.block} left out, but ${quoted(whole.name)} has them; read both from the filter's matches, or pair them by a value that they share`;
          yield inCode(snippet, index, message);
          break;
        }
      }
    }
  },
};

/** What a later block made from the matches has their rows. */
function comesBefore(other: Datapath, kept: Datapath, { graph, flow }: Subject): boolean {
  const filter = kept.kind === "action_result" && graph.named(kept.filter?.block ?? "");
  if (!filter) return false;
  return blocksNamedBy(other).every((name) => {
    const block = graph.named(name);
    return block && block !== filter && flow.leadsTo(block, filter);
  });
}
