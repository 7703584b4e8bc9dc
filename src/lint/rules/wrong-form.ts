import { callsCustomFunction, isAction } from "../../playbook/blocks.ts";
import type { Datapath } from "../../playbook/datapath.ts";
import { type Block, isKnownType } from "../../playbook/schema.ts";
import { quotesText } from "../code.ts";
import { kindsPublishedBy } from "../datapaths.ts";
import type { Rule } from "../rule.ts";
import { about } from "../subject.ts";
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
        const fault = `${quoted(read.value)} reads the matches of ${filter.block}, but ${typeOf(filtering)} stores none`;
        yield about(read, `${fault}; use a filter there, or drop the \`filtered-data\` prefix`, {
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
      yield about(read, `${quoted(read.value)} is not a way to read ${name}, which is ${typeOf(producer)}; ${remedy}`, {
        replacement: isOnlyAnswer ? meant : undefined,
      });
    }
  },
};

function typeOf(block: Block): string {
  if (isAction(block)) return "an action";
  if (block.type !== "utility") return `${block.type === "end" ? "an" : "a"} ${block.type} block`;
  return callsCustomFunction(block) ? "a custom function" : "an API call";
}

function startsWorkAs({ userCode, customCode }: Block, name: string): boolean {
  const code = customCode ?? userCode ?? "";
  return code.includes(`name="${name}"`) || code.includes(`name='${name}'`);
}

function rightForm({ text, kind, path, filter }: Datapath, producer: Block) {
  const prefix = text.split(":", filter ? 4 : 1).join(":");
  const field = kind === "code_output" || kind === "playbook_output" ? path : /^data\.(?:\*\.)?(.+)/.exec(path)?.[1];
  const answer = (rest: string, isOnlyAnswer = false) => ({ meant: `${prefix}:${rest}`, isOnlyAnswer });
  switch (kindsPublishedBy(producer)[0]) {
    case "action_result":
      if (producer.type === "prompt") return answer("action_result.summary.responses.0");
      return answer(field ? `action_result.data.*.${field}` : "action_result.message");
    case "custom_function_result":
      return answer(`custom_function_result.data${field ? `.${field}` : ""}`);
    case "playbook_output":
      return answer(`playbook_output:${field ?? "NAME"}`);
    case "formatted_data":
      return answer("formatted_data");
    case "code_output": {
      const outputs = (producer as Block<"code">).data.outputVariables ?? [];
      const isDeclared = outputs.includes(field);
      return answer(`custom_function:${isDeclared ? field : (outputs[0] ?? "NAME")}`, isDeclared && !filter);
    }
    default:
      return undefined;
  }
}
