import type { Block } from "../../playbook/schema.ts";
import { type Emitter, USER_CODE } from "../context.ts";
import { directCalls } from "../flow.ts";
import { banner, call, quote, tripleQuote } from "../python-text.ts";
import { formatOptions, templateParameters } from "../templates.ts";

export const emitFormat: Emitter<Block<"format">> = ({ data }, context) => [
  banner(data.advanced?.description),
  [`template = ${tripleQuote(data.template ?? "")}`],
  templateParameters(data.parameters),
  USER_CODE,
  [
    call(
      "phantom.format",
      "container=container, template=template, parameters=parameters",
      `name=${quote(context.name)}`,
      context.scope,
      ...formatOptions(context),
    ),
  ],
  directCalls(context),
];
