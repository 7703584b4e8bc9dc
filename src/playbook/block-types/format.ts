import { shorten } from "../../platform/text.ts";
import { record, text, texts } from "../checks.ts";
import { common } from "./common.ts";
import { blockType } from "./descriptor.ts";

const shape = record({ ...common, template: text, parameters: texts });

export const format = blockType({
  shape,
  hasUserCode: true,
  noun: () => "a format block",
  describe: ({ template }) => shorten(template ?? "", 80),
  callsBack: () => false,
  publishes: () => ["formatted_data"],
  visitSlots: ({ parameters }, visit) => visit(parameters, ["parameters"], "template"),
  templates: ({ template, parameters }) => [{ path: ["template"], text: template, parameters }],
});
