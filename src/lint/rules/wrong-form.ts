import { quotesText } from "../../analysis/code.ts";
import { readPython } from "../../languages/python/read.ts";
import { stringValue } from "../../languages/python/strings.ts";
import { descriptorOf, isKnownType } from "../../playbook/block-types/index.ts";
import { kindsPublishedBy } from "../../playbook/blocks.ts";
import { type Datapath, printDatapath } from "../../playbook/datapath.ts";
import type { Block } from "../../playbook/schema.ts";
import { onField } from "../reports.ts";
import type { Rule } from "../rule.ts";
import { quoted } from "../wording.ts";

export const wrongForm: Rule = {
  name: "wrong-form",
  summary: "A datapath has the form for another type of block than the one that it names.",
  why: "Each type of block stores its results in its own way. The wrong form reads nothing, or ends the run with a bare JSONDecodeError.",
  *check({ reads, graph, code }) {
    for (const read of reads) {
      const { filter, block: name, kind, path } = read.datapath;
      const filtering = filter && graph.named(filter.block);
      if (filtering && filtering.type !== "filter") {
        const fault = `${quoted(read.value)} reads the matches of ${filter.block}, but ${nounFor(filtering)} stores none`;
        yield onField(read, `${fault}; use a filter there, or drop the \`filtered-data\` prefix`, {
          uncertain: !!filtering.customCode,
        });
      }
      const producer = name === undefined ? undefined : graph.named(name);
      if (!producer || !isKnownType(producer.type) || kindsPublishedBy(producer).includes(kind)) continue;
      // Hand-written code can store any kind of result under a block's name.
      if (kind === "code_output" ? quotesText(code, `${name}:${path}`) : startsWorkAs(producer, name as string))
        continue;
      const { meant, isOnlyAnswer } = rightForm(read.datapath, producer) ?? {};
      const remedy = meant ? `did you mean ${quoted(meant)}?` : "it publishes nothing, so read another block";
      yield onField(
        read,
        `${quoted(read.value)} is not a way to read ${name}, which is ${nounFor(producer)}; ${remedy}`,
        {
          replacement: isOnlyAnswer ? meant : undefined,
        },
      );
    }
  },
};

const nounFor = (block: Block) => descriptorOf(block).noun(block.data);

function startsWorkAs({ userCode, customCode }: Block, name: string): boolean {
  const code = customCode ?? userCode ?? "";
  return readPython(code, code.includes(name)).calls.some(({ keywords }) => stringValue(keywords.get("name")) === name);
}

function rightForm(datapath: Datapath, producer: Block) {
  const { kind, path, filter } = datapath;
  const field = kind === "code_output" || kind === "playbook_output" ? path : /^data\.(?:\*\.)?(.+)/.exec(path)?.[1];
  const [usual] = kindsPublishedBy(producer);
  if (!usual) return undefined;
  const answer = (path: string, isOnlyAnswer = false) => ({
    meant: printDatapath({ ...datapath, kind: usual, path }),
    isOnlyAnswer,
  });
  if (producer.type === "prompt") return answer("summary.responses.0");
  if (producer.type === "code") {
    const outputs = producer.data.outputVariables ?? [];
    return field !== undefined && outputs.includes(field) ? answer(field, !filter) : answer(outputs[0] ?? "NAME");
  }
  if (usual === "action_result") return answer(field ? `data.*.${field}` : "message");
  if (usual === "custom_function_result") return answer(field ? `data.${field}` : "data");
  return answer(usual === "playbook_output" ? (field ?? "NAME") : "");
}
