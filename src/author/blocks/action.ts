// App actions, and the Enterprise Security and Mission Control blocks, which are actions on a built-in asset.

import * as z from "zod";
import { isObject } from "../../platform/json.ts";
import { isInlineTemplate } from "../../playbook/block-types/action.ts";
import type { ActionBlock } from "../../playbook/schema.ts";
import type { Editor } from "../../playbook/versions/dialect.ts";
import { fields } from "../mistakes.ts";
import { filled, mapValues } from "../patch.ts";
import { defineKind, type Kind, listOf, names, next, oneOrList, scalar, text } from "./kind.ts";
import { expandLoop, loop, shrinkLoop } from "./loop.ts";

const value = z.union([
  scalar.nullable(),
  fields({ template: text, parameters: z.array(text).optional() }),
  z.array(z.union([scalar, fields({ name: scalar, value: scalar })])),
]);
const requiredParameter = z.union([text, fields({ name: text, type: text.optional(), default: z.json().optional() })]);

const FIELDS = {
  action: text.describe("The action's name, such as `geolocate ip`."),
  asset: names.optional().describe("The assets to run it on."),
  app: text
    .optional()
    .describe("The app's name. It and `app_id`, `action_type` and `required` are filled in where the asset is known."),
  app_id: z.union([text, z.number()]).optional().describe("The app's GUID, by which the editor finds its form."),
  action_type: text.optional().describe("As the app classes the action: investigate, contain, correct or generic."),
  parameters: z.record(text, value).optional().describe("Each is a literal, a datapath or {template, parameters}."),
  required: z
    .array(requiredParameter)
    .optional()
    .describe(
      "The parameters that the app requires; a row without one is skipped. Each is a name or {name, type, default}.",
    ),
  delay: z.number().optional().describe("Minutes to wait before the action starts."),
  reviewer: text.optional().describe("Who must approve the action."),
  loop,
  next,
};
/** The fields that come from the app, and not from the author. */
export const APP_DETAILS = ["app", "app_id", "action_type", "required"];
type Short = z.output<z.ZodObject<typeof FIELDS>>;
type Defaults = Required<Pick<Short, "app" | "app_id" | "action_type">> & { asset?: string };

function actionKind(type: ActionBlock["type"], defaults: Defaults, summary: string, example: Short): Kind {
  const unlessDefault = (field: keyof Defaults, stored: unknown) => (stored === defaults[field] ? undefined : stored);
  return defineKind(FIELDS, {
    name: type,
    nodeType: type,
    summary,
    example,
    stem: ({ action }) => action,
    orderedKeys: ({ parameters }) => Object.keys(parameters ?? {}),

    expand: (short, editor) => ({
      action: short.action,
      actionType: short.action_type ?? defaults.action_type,
      advanced: filled({ delayTime: short.delay, reviewer: short.reviewer }),
      connector: short.app ?? defaults.app,
      connectorConfigs: listOf(short.asset ?? defaults.asset),
      connectorId: short.app_id ?? defaults.app_id,
      connectorVersion: "v1",
      ...expandLoop(short.loop, editor),
      parameters: mapValues(short.parameters ?? {}, (given) =>
        isObject(given) ? { functionId: 1, parameters: [], ...given } : given,
      ),
      requiredParameters: (short.required ?? []).map((entry) => {
        const blank = type === "missionControl" && { default: "" };
        return storedRequired({ ...blank, ...(typeof entry === "string" ? { name: entry } : entry) }, editor);
      }),
      ...(type === "action" && editor.stores("actionTab") && { tab: "byAction" }),
    }),

    shrink(data, inSavedOrder) {
      const { connectorId, advanced } = data as typeof data & { connectorId?: unknown };
      return filled({
        action: data.action,
        asset: unlessDefault("asset", oneOrList(data.connectorConfigs)),
        app: unlessDefault("app", data.connector),
        app_id: unlessDefault("app_id", connectorId),
        action_type: unlessDefault("action_type", data.actionType),
        parameters: mapValues(inSavedOrder(data.parameters ?? {}), (stored) =>
          isInlineTemplate(stored)
            ? { template: stored.template, ...filled({ parameters: stored.parameters }) }
            : stored,
        ),
        required: data.requiredParameters?.map(shrinkRequired),
        delay: Number(advanced?.delayTime) || undefined,
        reviewer: advanced?.reviewer,
        loop: shrinkLoop(data.loop),
      });
    },
  });
}

export function storedRequired(
  { name, type = "string", ...rest }: { name: string; type?: string; default?: unknown },
  { dialect }: Editor,
) {
  return dialect.typedRequiredParameters ? { data_type: type, field: name, ...rest } : name;
}

function shrinkRequired(entry: string | { field: string; data_type?: string | null; default?: unknown }): unknown {
  if (typeof entry === "string") return entry;
  const details = {
    ...(entry.data_type !== "string" && { type: entry.data_type ?? "" }),
    ...filled({ default: entry.default }),
  };
  return Object.keys(details).length > 0 ? { name: entry.field, ...details } : entry.field;
}

export const USUAL_ACTION_TYPE = "investigate";
const BUILT_IN = { asset: "builtin_mc_connector", action_type: "post" };

export const action = actionKind(
  "action",
  { app: "", app_id: "", action_type: USUAL_ACTION_TYPE },
  "Runs an app's action, once for each row of its datapaths. Read it as `NAME:action_result.status`, `.summary.KEY` or `.data.*.KEY`.",
  { action: "geolocate ip", asset: "maxmind", parameters: { ip: "artifact:*.cef.sourceAddress" }, required: ["ip"] },
);

export const enterpriseSecurity = actionKind(
  "enterpriseSecurity",
  { ...BUILT_IN, app: "Enterprise Security", app_id: "7e971d03-6ae7-4429-b4e1-cf461003e75b" },
  "An Enterprise Security action, in a playbook of type `es`. It has an action's fields; the app and asset are filled in.",
  { action: "get finding or investigation", action_type: "get", parameters: { id: "finding:id" }, required: ["id"] },
);

export const missionControl = actionKind(
  "missionControl",
  { ...BUILT_IN, app: "Mission Control", app_id: "" },
  "A Mission Control action. It has an action's fields; the app and asset are filled in.",
  { action: "get tasks", action_type: "get", parameters: { id: "container:external_id" }, required: ["id"] },
);
