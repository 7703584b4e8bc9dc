import { quotesText } from "../../analysis/code.ts";
import { readPython } from "../../languages/python/read.ts";
import { functionName, identifier, kindsPublishedBy } from "../../playbook/blocks.ts";
import { blocksNamedBy, type Datapath, parseDatapath, renameInDatapath } from "../../playbook/datapath.ts";
import { inCode, onField } from "../reports.ts";
import type { Report, Rule, Subject } from "../rule.ts";
import { choice, MAX_SUGGESTIONS, quoted } from "../wording.ts";

export const unknownBlock: Rule = {
  name: "unknown-block",
  summary: "A datapath names a block that is not in the playbook.",
  why: "It reads nothing. An action with no value for a required parameter is skipped without a word.",
  *check(subject) {
    const { reads, graph, code } = subject;
    let reported = 0;
    for (const read of reads) {
      const { datapath, value } = read;
      for (const name of blocksNamedBy(datapath)) {
        if (graph.named(name) || quotesText(code, name) || isSavedByCode(datapath, subject)) continue;
        const isFilter = name === datapath.filter?.block;
        reported += 1;
        const candidates = (reported <= MAX_SUGGESTIONS ? graph.blocks : [])
          .filter((block) => (isFilter ? block.type === "filter" : kindsPublishedBy(block).includes(datapath.kind)))
          .filter((block) => read.block.type === "end" || subject.flow.leadsTo(block, read.block))
          .map(functionName);
        const spell = (other: string) => renameInDatapath(value, new Map([[name, other]]));
        const sameButForCase = candidates.includes(identifier(name)) ? spell(identifier(name)) : undefined;
        const remedy = choice(name, candidates, "add the block", spell);
        yield onField(read, `${quoted(value)} reads ${name}, but there is no such block; ${remedy}`, {
          replacement: sameButForCase,
        });
      }
    }
    yield* inHandWrittenCode(subject);
  },
};

function isSavedByCode({ kind, block, path }: Datapath, { code }: Subject): boolean {
  return kind === "code_output" && quotesText(code, `${block}:${path}`);
}

/** Renaming a block in the editor does not reach the datapaths inside custom code. */
function* inHandWrittenCode({ code, graph, reads }: Subject): Iterable<Report> {
  for (const snippet of code.snippets) {
    const named =
      snippet.text.match(/(?<![\w-])[\w-]+(?=:(action_result|custom_function_result|playbook_output|condition_))/g) ??
      [];
    const isInDoubt = named.some((name) => !graph.named(name));
    for (const { text, from: offset } of readPython(snippet.text, isInDoubt).strings) {
      const datapath = /^[\w-]+:\S+$/.test(text) && !/[{%]/.test(text) ? parseDatapath(text) : undefined;
      if (
        !datapath ||
        datapath.kind === "code_output" ||
        reads.some(({ value, block }) => value === text && block === snippet.block)
      )
        continue;
      const name = blocksNamedBy(datapath).find((name) => !graph.named(name) && !quotesText(code, name));
      if (name === undefined) continue;
      const remedy = choice(
        name,
        graph.blocks.filter((block) => kindsPublishedBy(block).includes(datapath.kind)).map(functionName),
        "remove the read",
      );
      yield inCode(snippet, offset, `the code reads ${quoted(text)}, but there is no block ${name}; ${remedy}`, true);
    }
  }
}
