import { type Checked, either, list, listOf, record, scalar, string, table, text, texts } from "../checks.ts";
import { common } from "./common.ts";
import { blockType } from "./descriptor.ts";

const inlineTemplate = record({ template: string, parameters: texts });
const actionValue = either(
  scalar,
  either(inlineTemplate, listOf(either(scalar, record({ name: scalar, value: scalar })))),
);

export type InlineTemplate = Checked<typeof inlineTemplate>;
export type ActionValue = Checked<typeof actionValue>;

export function isInlineTemplate(value: ActionValue): value is InlineTemplate {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const shape = record({
  ...common,
  action: text,
  actionType: text,
  connector: text,
  connectorConfigs: texts,
  parameters: table(actionValue),
  requiredParameters: list(either(string, record({ field: string, data_type: text }))),
});

const action = blockType({
  shape,
  hasUserCode: true,
  awaitedAs: "action_names",
  noun: () => "an action",
  describe: ({ action, connectorConfigs }) => [action, connectorConfigs?.join(", ")].filter(Boolean).join(" on "),
  callsBack: () => true,
  publishes: () => ["action_result", "artifact"],
  visitSlots({ parameters }, visit) {
    for (const [key, value] of Object.entries(parameters ?? {})) {
      if (isInlineTemplate(value)) visit(value.parameters, ["parameters", key, "parameters"], "template", key);
      else visit(value, ["parameters", key], "parameter", key);
    }
  },
  templates: ({ parameters }) =>
    Object.entries(parameters ?? {}).flatMap(([field, value]) =>
      isInlineTemplate(value)
        ? { path: ["parameters", field, "template"], text: value.template, parameters: value.parameters, field }
        : [],
    ),
});

/** Enterprise Security and Mission Control blocks wrap an action of a built-in app. */
export const ACTION_TYPES = { action, enterpriseSecurity: action, missionControl: action };
