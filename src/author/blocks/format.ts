import * as z from "zod";
import { filled } from "../patch.ts";
import { defineKind, next, text } from "./kind.ts";

/** What format blocks and prompts share. */
export const TEMPLATE_FIELDS = {
  parameters: z.array(text).optional().describe("The datapaths for the slots {0}, {1} and so on."),
  separator: text.optional().describe("What joins a slot's values. Default: a comma and a space."),
  drop_none: z.boolean().optional().describe("Leave out values that are None."),
};

export const format = defineKind(
  {
    template: text.optional().describe("Text with slots. Lines between two `%%` lines repeat for each row."),
    ...TEMPLATE_FIELDS,
    next,
  },
  {
    name: "format",
    nodeType: "format",
    summary: "Fills a template. Read it as `NAME:formatted_data`, or each repetition as `NAME:formatted_data.*`.",
    example: { template: "Event {0} is {1}", parameters: ["container:id", "container:severity"] },
    expand: ({ template = "", parameters = [], separator, drop_none }) => ({
      advanced: filled({ separator, drop_none }),
      parameters,
      template,
    }),
    shrink: ({ template, parameters, advanced }) =>
      filled({
        template,
        parameters,
        separator: advanced?.separator,
        drop_none: advanced?.drop_none,
      }),
  },
);
