// What format blocks, prompts and templates inside action parameters share.
import type { InlineTemplate } from "../playbook/block-types/action.ts";
import type { BlockContext } from "./context.ts";
import { indent, listLines, type Paragraph, pythonBoolean, quote, tripleQuote } from "./python-text.ts";

function quoted(parameters: InlineTemplate["parameters"]): string[] {
  return (parameters ?? []).map((parameter) => quote(parameter ?? ""));
}

export function templateParameters(parameters: InlineTemplate["parameters"]): Paragraph {
  return ["# parameter list for template variable replacement", ...listLines("parameters = ", quoted(parameters))];
}

export function formatOptions({ block }: BlockContext): (string | false)[] {
  const { separator, drop_none: dropNone } = block.data.advanced ?? {};
  return [
    !!separator && `separator=${quote(separator)}`,
    typeof dropNone === "boolean" && `drop_none=${pythonBoolean(dropNone)}`,
  ];
}

export function inlineFormat(variable: string, { template, parameters }: InlineTemplate): string[] {
  return [
    `${variable} = phantom.format(`,
    ...indent([
      "container=container,",
      `template=${tripleQuote(template)},`,
      ...listLines("parameters=", quoted(parameters), ")"),
    ]),
  ];
}
