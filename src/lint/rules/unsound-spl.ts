import { COMMANDS } from "../../languages/spl/commands.ts";
import { parseSpl } from "../../languages/spl/parse.ts";
import { allStages } from "../../languages/spl/tokens.ts";
import { shorten } from "../../platform/text.ts";
import type { ActionValue } from "../../playbook/block-types/action.ts";
import { isInlineTemplate } from "../../playbook/block-types/action.ts";
import { isAction } from "../../playbook/blocks.ts";
import { parseDatapath } from "../../playbook/datapath.ts";
import type { Graph } from "../../playbook/graph.ts";
import { blockPath } from "../../playbook/references.ts";
import type { ActionBlock } from "../../playbook/schema.ts";
import type { Report, Rule } from "../rule.ts";

export const unsoundSpl: Rule = {
  name: "unsound-spl",
  summary: "A Splunk query that does not parse, or that deletes data.",
  why: "Splunk rejects a malformed search, so the action fails in every run. Deleted events cannot be brought back.",
  *check({ graph }) {
    for (const block of graph.blocks) {
      if (!isAction(block) || block.customCode || block.data.action !== "run query") continue;
      if (!/splunk/i.test(block.data.connector ?? "")) continue;
      const at = { jsonPath: blockPath(block, "data", "parameters", "query") };
      for (const report of faultsIn(block, graph)) yield { ...report, block, at };
    }
  },
};

function* faultsIn({ data }: ActionBlock, graph: Graph): Iterable<Report> {
  const query = textOf(data.parameters?.query, graph);
  const command = textOf(data.parameters?.command ?? "", graph);
  if (!query?.text.trim() || !command) return;
  // The app joins the two, and Splunk's REST API implies no `search`.
  const text = command.text.trim() === "" ? query.text : `| ${command.text.replace(/^\s*\|/, "")} ${query.text}`;
  const { error, stages } = parseSpl(text);
  if (error) {
    const near = shorten(text.slice(error.start).replace(/\s+/g, " "), 40);
    yield {
      message: `the query does not parse at \`${near}\`. ${error.message} ${error.fix}`,
      uncertain: query.hasSlots || command.hasSlots,
    };
  }
  for (const { command: name = "" } of allStages(stages)) {
    if (COMMANDS.get(name)?.harm !== "deletes") continue;
    yield { message: `the query runs ${name}, which cannot be undone; remove it, and leave deleting to a person` };
  }
}

/** A parameter's text, with a plain word for each value that a run fills in. Undefined if only a run can tell. */
function textOf(value: ActionValue | undefined, graph: Graph): { text: string; hasSlots: boolean } | undefined {
  if (value !== undefined && isInlineTemplate(value)) return filled(value.template ?? "");
  if (typeof value !== "string") return undefined;
  const datapath = parseDatapath(value);
  if (!datapath) return { text: value, hasSlots: false };
  const source = datapath.kind === "formatted_data" ? graph.named(datapath.block ?? "") : undefined;
  return source?.type === "format" && !source.customCode ? filled(source.data.template ?? "") : undefined;
}

function filled(template: string) {
  let hasSlots = false;
  const text = template.replaceAll("%%", "").replace(/\{\{|\}\}|\{\d+[^{}]{0,40}\}/g, (mark) => {
    if (mark === "{{" || mark === "}}") return mark.slice(1);
    hasSlots = true;
    return "value";
  });
  return { text, hasSlots };
}
